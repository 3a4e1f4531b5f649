import {
  bulkOf,
  kernels,
  evenGrid,
  hasSpread,
  type Nodes,
  paperBandwidth,
  defaultBandwidth,
  type Smoothing,
} from '@driftline/kernel';
import { moveNodes } from '../../features/move-lattice.ts';
import { type Context, feature } from '../../section.ts';

/** Where the curves are given, and how the density and the textbook estimators are smoothed. */
export interface CurveLayout {
  /** The bandwidth is the user's, or else Silverman's. The default drift and vol curves choose their own. */
  smoothing: Smoothing;
  /** Whether the user's bandwidth holds for every curve. */
  pinned: boolean;
  /** Whether it had to be widened to what the bins resolve. */
  widened: boolean;
  grid: number[];
  /** The grid, and then the latest level. */
  points: number[];
}

/** The share of the density that the default grid may leave out. */
const MOST_SPILT = 0.1;
/** Linear binning adds spacing²/6 to a kernel's variance: with this many bins, 2% to its width. */
const BINS_PER_SD = 2;

/** The layout of the curves; null when all moves start from one level. */
export const curveLayout = feature(
  {
    needs: () => [moveNodes],
    shapedBy: ({ kernel, bandwidth, grid, lowerEdge, upperEdge }) => ({
      kernel,
      bandwidth,
      grid,
      lowerEdge,
      upperEdge,
    }),
  },
  (context): CurveLayout | null => {
    const nodes = context.shared(moveNodes);
    if (!hasSpread(nodes)) return null;
    const { kernel, bandwidth, grid, lowerEdge: lower, upperEdge: upper } = context.settings;
    const asked = bandwidthOf(context, nodes);
    const pinned = typeof bandwidth === 'number' || (bandwidth?.rule ?? 'likelihood') !== 'likelihood';
    const smoothing = {
      kernel: kernels[kernel],
      bandwidth: pinned ? resolved(context, nodes, asked) : asked,
      edges: { lower, upper },
    };
    const levels = grid ?? (pinned ? evenGrid(nodes) : gridHolding(nodes, smoothing));
    const { rate } = context.recent;
    const widened = smoothing.bandwidth > asked;
    return { smoothing, pinned, widened, grid: levels, points: [...levels, rate[rate.length - 1]] };
  },
);

/** Even steps over the levels; and past them if the levels crowd at an end, or the density would lose its mass. */
function gridHolding(nodes: Nodes, { kernel, bandwidth, edges }: Smoothing): number[] {
  const { levels, sums, weight } = nodes;
  const [from, to] = bulkOf(nodes);
  const width = bandwidth * kernel.sd;
  let spilt = 0;
  // A straight line stands in for the kernel's tail.
  const steepness = 1 / (3 * width);
  const beyond = (distance: number): number => Math.max(0.5 - Math.abs(distance) * steepness, 0);
  const [rows] = sums;
  for (let node = 0; node < levels.length; node++)
    spilt += rows[node] * (beyond(levels[node] - from) + beyond(levels[node] - to));
  if (spilt <= MOST_SPILT * weight) return evenGrid(nodes, [from, to]);
  const { lower = -Infinity, upper = Infinity } = edges ?? {};
  return evenGrid(nodes, [
    Math.max(from - 3 * width, Math.min(lower, from)),
    Math.min(to + 3 * width, Math.max(upper, to)),
  ]);
}

/**
 * The bandwidth, widened if a long window's bins are too coarse for it, as where `--bandwidth` was added after its old
 * rows had gone. Binning leaves quotes that fall on the nodes as they are, so those take any.
 */
function resolved(context: Context, { spacing }: Nodes, bandwidth: number): number {
  const narrowest = (BINS_PER_SD * spacing) / kernels[context.settings.kernel].sd;
  const isOnNode = (level: number): boolean => Math.abs(level / spacing - Math.round(level / spacing)) < 1e-6;
  const { rate } = context.recent;
  const holds = bandwidth >= narrowest || rate.length === context.observations || rate.every(isOnNode);
  return holds ? bandwidth : narrowest;
}

function bandwidthOf({ settings, observations }: Context, nodes: Nodes): number {
  const { bandwidth } = settings;
  const kernel = kernels[settings.kernel];
  if (typeof bandwidth === 'number') return bandwidth;
  if (bandwidth?.rule === 'paper') return paperBandwidth(observations, bandwidth.constant);
  return defaultBandwidth(nodes, kernel);
}
