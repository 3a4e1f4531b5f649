import {
  kernels,
  levelQuantile,
  levelTick,
  type Nodes,
  paperBandwidth,
  silvermanBandwidth,
  type Smoothing,
} from '@driftline/kernel';
import { moveNodes } from '../move-lattice.ts';
import type { Context } from '../section.ts';

const POINTS = 41;

/** Where the curves are given, and how the density and the textbook estimators are smoothed. */
export interface CurveLayout {
  /** The bandwidth is the user's, or else Silverman's. The default drift and vol curves choose their own. */
  smoothing: Smoothing;
  grid: number[];
}

/** The layout of the curves; null when all moves start from one level. Ask through `context.shared`. */
export function curveLayout(context: Context): CurveLayout | null {
  const nodes = context.shared(moveNodes);
  if (nodes.min === nodes.max) return null;
  const { kernel, grid, lowerEdge: lower, upperEdge: upper } = context.settings;
  const smoothing = {
    kernel: kernels[kernel],
    bandwidth: bandwidthOf(context, nodes),
    edges: { lower, upper },
  };
  return { smoothing, grid: grid ?? evenGrid(nodes) };
}

function bandwidthOf({ settings, observations }: Context, nodes: Nodes): number {
  const { bandwidth } = settings;
  const kernel = kernels[settings.kernel];
  if (typeof bandwidth === 'number') return bandwidth;
  if (bandwidth?.rule === 'paper') return paperBandwidth(observations, bandwidth.constant);
  return Math.max(silvermanBandwidth(nodes, kernel), levelTick(nodes) / kernel.sd);
}

/** Even steps over the levels seen. A few far from the rest are left out, so that they cost no resolution. */
function evenGrid(nodes: Nodes): number[] {
  const [low, high] = [0.01, 0.99].map((share) => levelQuantile(nodes, share));
  const margin = (high - low || Infinity) / 4;
  const from = Math.max(nodes.min, low - margin);
  const to = Math.min(nodes.max, high + margin);
  return Array.from({ length: POINTS }, (_, point) => from + ((to - from) * point) / (POINTS - 1));
}
