import { chiSquareTail } from '@driftline/core';
import {
  conditionNumberOf,
  diagonal,
  type Grid,
  identity,
  invertCovariance,
  quadraticForm,
  sandwich,
  scaled,
  standardErrors,
  times,
  transpose,
  type Vector,
} from '@driftline/numerics';
import type { MomentConditions } from './conditions.ts';
import { sizesOf, slopesOf } from './differences.ts';
import { type FitFailure, noFit } from './failure.ts';
import { search, type SearchOptions, type Solution, type Weighting } from './gauss-newton.ts';

/**
 * - `one-step`: minimise g′Wg with the given `weight`.
 * - `two-step`: then once more, with the inverse of the covariance at that first estimate.
 * - `iterated`: renew the weight until nothing moves. Unlike two-step, it does not depend on the moments' units.
 * - `cue`: continuously updated; minimise g(θ)′S(θ)⁻¹g(θ), starting from the two-step estimate.
 */
export type GmmMethod = (typeof METHODS)[number];
const METHODS = ['one-step', 'two-step', 'iterated', 'cue'] as const;

export interface GmmOptions extends Partial<SearchOptions> {
  /** Default: `iterated`. */
  method?: GmmMethod;
  /** The first step's weight matrix. Default: the identity, which `iterated` and `cue` scale to the moments' sizes. */
  weight?: Grid;
  /** `start` is already a good estimate, so `iterated` can skip the first step. */
  warm?: boolean;
}

/** A GMM estimate, with its errors and Hansen's test. */
export interface GmmFit {
  ok: true;
  params: Vector;
  /** Sandwich standard errors, and the covariance that they come from. */
  se: Vector;
  covariance: Grid;
  /** Hansen's test of the surplus moments. With none, J is 0 and `pValue` null: the model is untested. */
  j: number;
  df: number;
  pValue: number | null;
  momentCovariance: Grid;
  /** Of `momentCovariance`, scaled by its diagonal. Moments that repeat others do not count. */
  rank: number;
  readonly conditionNumber: number;
  /** The weight matrix of the last step. */
  weight: Grid;
  count: number;
  iterations: number;
}

/** The generalised method of moments. Its cost is a few dozen evaluations of the conditions, whatever their `count`. */
export function solveGmm(
  conditions: MomentConditions,
  start: Vector,
  options: GmmOptions = {},
): GmmFit | FitFailure {
  const { method = 'iterated', sizes = sizesOf(start), tolerance = 1e-5, maxIterations = 100 } = options;
  const limits = { sizes, tolerance, maxIterations };
  if (!METHODS.includes(method)) throw new RangeError(`the method must be one of ${METHODS.join(', ')}`);
  if (!(conditions.count > 0)) return noFit('too-few-rows');
  let iterations = 0;
  const run = (from: Vector, weighting: Weighting): Solution | FitFailure => {
    const found = search(conditions, from, weighting, limits);
    if (found.ok) found.iterations = iterations += found.iterations;
    return found;
  };

  let found: Solution | FitFailure;
  if (method === 'iterated' && options.warm) found = run(start, method);
  else {
    found = run(start, options.weight ?? defaultWeight(conditions, start, method));
    if (found.ok && method !== 'one-step') {
      found = run(
        found.params,
        method === 'iterated' ? method : invertCovariance(conditions.covariance(found.params)).inverse,
      );
    }
    if (found.ok && method === 'cue') found = run(found.params, method);
  }
  return found.ok ? infer(found, conditions.count, method) : found;
}

function defaultWeight(conditions: MomentConditions, start: Vector, method: GmmMethod): Grid {
  const covariance = conditions.covariance(start);
  if (method === 'one-step' || method === 'two-step') return identity(covariance.length);
  return diagonal(covariance.map((row, index) => 1 / (row[index] || 1)));
}

/** On demand, because the eigenvalues cost as much as several steps of the search. */
const CONDITION_NUMBER = {
  enumerable: true,
  get(this: GmmFit): number {
    return conditionNumberOf(this.momentCovariance);
  },
};

/** Errors and tests at a solution. */
function infer(solution: Solution, count: number, method: GmmMethod): GmmFit | FitFailure {
  const { params, iterations, mean, slopes, covariance: spread, weight, bread } = solution;
  const { inverse: efficient, rank } = solution.efficient;
  if (rank < params.length) return noFit('singular');
  if (bread.rank < params.length) return noFit('unidentified');

  // (G′WG)⁻¹ G′W S WG (G′WG)⁻¹, which is (G′WG)⁻¹ when W = S⁻¹.
  const perRow =
    weight === efficient
      ? bread.inverse
      : sandwich(bread.inverse, sandwich(slopes, sandwich(weight, spread)));
  const covariance = perRow.map((row) => scaled(row, 1 / count));
  const df = rank - params.length;
  const criterion =
    method === 'one-step' ? unexplained(mean, slopes, efficient) : quadraticForm(weight, mean);
  const j = df > 0 ? count * Math.max(criterion, 0) : 0;
  const fit: Omit<GmmFit, 'conditionNumber'> = {
    ok: true,
    params,
    se: standardErrors(covariance),
    covariance,
    j,
    df,
    pValue: df > 0 ? chiSquareTail(j, df) : null,
    momentCovariance: spread,
    rank,
    weight,
    count,
    iterations,
  };
  return Object.defineProperty(fit, 'conditionNumber', CONDITION_NUMBER) as GmmFit;
}

/** What one efficient step would leave of the criterion. It is chi-square whatever weight gave the estimate. */
function unexplained(mean: Vector, slopes: Grid, efficient: Grid): number {
  const gradient = times(slopes, times(efficient, mean));
  const explained = quadraticForm(invertCovariance(sandwich(slopes, efficient)).inverse, gradient);
  return quadraticForm(efficient, mean) - explained;
}

/** The covariance of `derive(params)` by the delta method. */
export function derivedCovariance(
  { params, se, covariance }: Pick<GmmFit, 'params' | 'se' | 'covariance'>,
  derive: (params: Vector) => Vector,
  sizes: Vector = se.map((error) => error || 1),
): Grid {
  return sandwich(transpose(slopesOf(derive, params, sizes)), covariance);
}
