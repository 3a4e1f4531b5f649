import { allFinite, type Grid, plus, type Vector } from '@driftline/numerics';
import type { FitFailure } from './failure.ts';
import { type GmmFit, solveGmm } from './solve.ts';

export interface Estimates {
  values: Vector;
  /** Their covariance matrix, or their standard errors if they are independent. */
  errors: Grid | Vector;
  /** `efficient` (the default) weights by the inverse covariance; `equal` is plain least squares. */
  weighting?: 'efficient' | 'equal';
}

/**
 * Pools estimates φ̂ that are known to be `predict(θ)` for a shorter θ, by bringing the two as close as can be.
 * J tests whether they are; errors are right under either weighting.
 */
export function minimumDistance(
  { values, errors, weighting = 'efficient' }: Estimates,
  { predict, start, sizes }: { predict: (params: Vector) => Vector; start: Vector; sizes?: Vector },
): GmmFit | FitFailure {
  const covariance = errors.map((error, row) =>
    typeof error === 'number' ? values.map((_, column) => (column === row ? error * error : 0)) : error,
  );
  const ragged = [covariance, ...covariance, predict(start)].find(({ length }) => length !== values.length);
  if (ragged)
    throw new RangeError(`there are ${values.length} values, but ${ragged.length} errors or predictions`);
  if (!allFinite([values, ...covariance])) throw new RangeError('a value or an error is not finite');
  const conditions = {
    count: 1,
    mean: (params: Vector) => plus(values, predict(params), -1),
    covariance: () => covariance,
  };
  return solveGmm(conditions, start, { method: weighting === 'equal' ? 'one-step' : 'iterated', sizes });
}

/** Pools estimates that lie on a line φⱼ = α + β·tⱼ at known `positions` t. The parameters are α and β. */
export function poolOnLine(estimates: Estimates, positions: Vector): GmmFit | FitFailure {
  const predict = ([alpha, beta]: Vector): Vector => positions.map((position) => alpha + beta * position);
  const size = Math.max(...estimates.values.map(Math.abs)) || 1;
  const sizes = [size, size / (Math.max(...positions.map(Math.abs)) || 1)];
  return minimumDistance(estimates, { predict, start: [0, 0], sizes });
}
