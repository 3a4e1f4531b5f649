import { dot, effectiveCount, plus, sumOf, type Vector, zeros } from '@driftline/numerics';
import type { MomentConditions } from './conditions.ts';
import { type FitFailure, noFit } from './failure.ts';
import { FeatureSums } from './feature-sums.ts';
import { type GmmFit, type GmmOptions, solveGmm } from './solve.ts';

/** ψ(row, θ), whose mean is zero at the true θ. */
export type MomentFunction<Row> = (row: Row, params: Vector) => Vector;

export interface MomentModel<Row> {
  moments: MomentFunction<Row>;
  start: Vector;
}

export interface Dependence {
  /** Autocovariances to include, with Bartlett's weights (Newey-West). Default 0: White's covariance. */
  lags?: number;
  /** One for each row. Errors use Kish's effective count. */
  weights?: ArrayLike<number>;
}

/** Moment conditions on rows in memory. Each evaluation is a pass over the rows. */
export function rowConditions<Row>(
  rows: readonly Row[],
  moments: MomentFunction<Row>,
  { lags, weights }: Dependence = {},
): MomentConditions {
  const shares = sharesOf(rows.length, weights);
  return {
    count: weights ? effectiveCount({ weight: 1, squaredWeight: dot(shares, shares) }) : rows.length,
    mean: (params) => {
      const mean: number[] = [];
      rows.forEach((row, index) => {
        const values = moments(row, params);
        for (let moment = 0; moment < values.length; moment++) {
          mean[moment] = (index ? mean[moment] : 0) + shares[index] * values[moment];
        }
      });
      return mean;
    },
    covariance: (params) => {
      const sums = new FeatureSums(lags);
      rows.forEach((row, index) => sums.add(moments(row, params), shares[index]));
      return sums.secondMoment();
    },
  };
}

/** Weights that sum to 1. */
export function sharesOf(length: number, weights?: ArrayLike<number>): Float64Array {
  const given = weights ? Float64Array.from(weights) : new Float64Array(length).fill(1);
  if (given.length !== length) throw new RangeError(`there are ${given.length} weights for ${length} rows`);
  const bad = given.findIndex((weight) => !(weight >= 0 && weight < Infinity));
  if (bad >= 0) throw new RangeError(`weights holds ${given[bad]} at row ${bad}`);
  const total = sumOf(given);
  return given.map((weight) => weight / total);
}

/** GMM on rows in memory. */
export function fitGmm<Row>(
  rows: readonly Row[],
  options: MomentModel<Row> & Dependence & GmmOptions,
): GmmFit | FitFailure {
  const { moments, start } = options;
  if (rows.length === 0 || rows.length <= moments(rows[0], start).length) return noFit('too-few-rows');
  return solveGmm(rowConditions(rows, moments, options), start, options);
}

/**
 * Generalised estimating equations: solves Σψ(row, θ) = 0, with as many equations as parameters, and gives the sandwich
 * variance A⁻¹VA⁻ᵀ. Rows with the same `cluster` may depend on each other in any way.
 */
export function fitGee<Row>(
  rows: readonly Row[],
  { cluster, ...options }: MomentModel<Row> & Dependence & { cluster?: (row: Row) => unknown },
): GmmFit | FitFailure {
  const { moments, start, weights } = options;
  const equations = rows.length ? moments(rows[0], start).length : start.length;
  if (equations !== start.length)
    throw new RangeError(`there are ${equations} equations for ${start.length} parameters`);
  if (!cluster) return fitGmm(rows, options);

  const shares = sharesOf(rows.length, weights);
  const clusters = new Map<unknown, number[]>(rows.map((row) => [cluster(row), []]));
  rows.forEach((row, index) => clusters.get(cluster(row))?.push(index));
  const summed: MomentFunction<number[]> = (members, params) =>
    members.reduce((sum, row) => plus(sum, moments(rows[row], params), shares[row]), zeros(start.length));
  return fitGmm([...clusters.values()], { ...options, moments: summed, weights: undefined });
}
