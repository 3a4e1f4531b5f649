import { LocalMean } from './local-mean.ts';
import { logLinear } from './log-linear.ts';
import type { Neighbourhood } from './neighbourhood.ts';
import { type Nodes, totalOf } from './nodes.ts';

/** Out of sample on real rates, the vol curve's gain in likelihood falls by about 2%, 20% and 5% without each of these. */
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
export function localVariance(near: Neighbourhood, pooled: number): number {
  const fit = logLinear(near, 2, RIDGE_ROWS, WITHIN) ?? pooled;
  return (fit * near.rows + pooled * PRIOR_ROWS) / (near.rows + PRIOR_ROWS);
}

/** The weight that `localVariance` gives to a row at the centre, to first order. */
export function leverageOf(near: Neighbourhood, node: number): number {
  return near.weights[node] * (1 / near.mass - near.equivalentSlope(RIDGE_ROWS) * near.meanGap);
}

/** The standard error of the logarithm of `localVariance` by level, where y² over its mean has variance `dispersion`. */
export function logVarianceError(near: Neighbourhood, dispersion: number): (level: number) => number {
  const local = new LocalMean(near, 'local-linear', RIDGE_ROWS);
  return (level) => (local.centreOn(level) ? Math.sqrt(dispersion * local.unitVariance()) : Infinity);
}
