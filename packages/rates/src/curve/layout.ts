import {
  kernels,
  evenGrid,
  hasSpread,
  type Nodes,
  paperBandwidth,
  defaultBandwidth,
  type Smoothing,
} from '@driftline/kernel';
import { moveNodes } from '../move-lattice.ts';
import type { Context } from '../section.ts';

/** Where the curves are given, and how the density and the textbook estimators are smoothed. */
export interface CurveLayout {
  /** The bandwidth is the user's, or else Silverman's. The default drift and vol curves choose their own. */
  smoothing: Smoothing;
  /** Whether the user's bandwidth holds for every curve. */
  pinned: boolean;
  grid: number[];
}

/** The layout of the curves; null when all moves start from one level. Ask through `context.shared`. */
export function curveLayout(context: Context): CurveLayout | null {
  const nodes = context.shared(moveNodes);
  if (!hasSpread(nodes)) return null;
  const { kernel, bandwidth, grid, lowerEdge: lower, upperEdge: upper } = context.settings;
  const smoothing = {
    kernel: kernels[kernel],
    bandwidth: bandwidthOf(context, nodes),
    edges: { lower, upper },
  };
  const pinned = typeof bandwidth === 'number' || (bandwidth?.rule ?? 'likelihood') !== 'likelihood';
  return { smoothing, pinned, grid: grid ?? evenGrid(nodes) };
}

function bandwidthOf({ settings, observations }: Context, nodes: Nodes): number {
  const { bandwidth } = settings;
  const kernel = kernels[settings.kernel];
  if (typeof bandwidth === 'number') return bandwidth;
  if (bandwidth?.rule === 'paper') return paperBandwidth(observations, bandwidth.constant);
  return defaultBandwidth(nodes, kernel);
}
