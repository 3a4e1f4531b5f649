import { type LocalDesign, localDesign } from './local-design.ts';
import { logLinear } from './log-linear.ts';
import type { Neighbourhood } from './neighbourhood.ts';
import { type Nodes, totalOf } from './nodes.ts';

const RIDGE_ROWS = 10;
const WITHIN = 4;
const PRIOR_ROWS = 0.25;

/** Σw·y²/Σw over all rows. */
export function meanSquare(nodes: Nodes): number {
  return totalOf(nodes, 2) / nodes.weight;
}

/**
 * E[y²] at the neighbourhood's centre by `logLinear`, guarded so that zeros and spikes cannot send it to extremes:
 * the slope has a ridge, the fit stays within a factor of the kernel mean, and a fraction of one row at `pooled`,
 * the overall mean square, is mixed in. Positive whenever `pooled` is.
 */
export function localVariance(
  near: Neighbourhood,
  pooled: number,
): { variance: number; design: LocalDesign } {
  const design = localDesign(near, RIDGE_ROWS);
  const fit = logLinear(near, design, 2, WITHIN) ?? pooled;
  return { variance: (fit * design.rows + pooled * PRIOR_ROWS) / (design.rows + PRIOR_ROWS), design };
}
