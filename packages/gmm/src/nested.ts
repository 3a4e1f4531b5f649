import { chiSquareTail } from '@driftline/core';
import { invertCovariance, quadraticForm, type Vector } from '@driftline/numerics';
import type { MomentConditions } from './conditions.ts';
import type { FitFailure } from './failure.ts';
import { derivedCovariance, type GmmFit, solveGmm } from './solve.ts';

export interface ChiSquareTest {
  statistic: number;
  df: number;
  pValue: number | null;
}

export function chiSquareTest(statistic: number, df: number): ChiSquareTest {
  return { statistic, df, pValue: df > 0 ? chiSquareTail(statistic, df) : null };
}

/** Wald's test that every element of `restrictions(θ)` is zero. It needs no second fit. */
export function waldTest(
  fit: Pick<GmmFit, 'params' | 'se' | 'covariance'>,
  restrictions: (params: Vector) => Vector,
): ChiSquareTest {
  const { inverse, rank } = invertCovariance(derivedCovariance(fit, restrictions));
  return chiSquareTest(quadraticForm(inverse, restrictions(fit.params)), rank);
}

/** A model within a wider one: `embed` turns its parameters into the wider model's. */
export interface NestedModel {
  start: Vector;
  embed: (params: Vector) => Vector;
}

/**
 * Newey and West's test of a nested model: the rise in J when it is fitted with the weight matrix of `fit`, which must
 * be an efficient fit of the same conditions. Unlike Wald's test, it does not depend on how the restriction is written.
 */
export function nestedTest(
  conditions: MomentConditions,
  fit: GmmFit,
  { start, embed }: NestedModel,
): (ChiSquareTest & { ok: true; params: Vector }) | FitFailure {
  const restricted: MomentConditions = {
    count: conditions.count,
    mean: (params) => conditions.mean(embed(params)),
    covariance: (params) => conditions.covariance(embed(params)),
  };
  const nested = solveGmm(restricted, start, { method: 'one-step', weight: fit.weight });
  if (!nested.ok) return nested;
  const rise = conditions.count * quadraticForm(fit.weight, restricted.mean(nested.params)) - fit.j;
  return {
    ok: true,
    params: nested.params,
    ...chiSquareTest(Math.max(rise, 0), fit.params.length - start.length),
  };
}
