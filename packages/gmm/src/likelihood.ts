import {
  allFinite,
  diagonal,
  dot,
  type Grid,
  identity,
  invertCovariance,
  plus,
  sandwich,
  scaled,
  spectrumOf,
  standardErrors,
  times,
  transpose,
  type Vector,
} from '@driftline/numerics';
import { sizesOf } from './differences.ts';
import { type FitFailure, noFit } from './failure.ts';

/** A whole sample's log-likelihood; −Infinity or NaN outside θ's domain. */
export type LogLikelihood = (params: Vector) => number;

export interface LikelihoodFit {
  ok: true;
  params: Vector;
  /** From the curvature of the log-likelihood at its maximum. */
  se: Vector;
  covariance: Grid;
  logLikelihood: number;
}

const MAX_ITERATIONS = 100;
/** Differences span this share of an axis. */
const SPAN = 0.003;
/** An axis grows by at most this factor in a step, and one that stays flat after `MAX_STALLS` of them is flat. */
const GROWTH = 30;
const MAX_STALLS = 8;

/**
 * Maximum likelihood by Newton's method on finite differences, O(parameters²) evaluations a step. `widths` are rough
 * standard errors, if any are known.
 *
 * Differences are taken along axes that each step turns and stretches until the log-likelihood falls by a half along
 * every one. That keeps them accurate in any unit and on narrow ridges, and at the end the axes span the covariance.
 */
export function maximiseLikelihood(
  logLikelihood: LogLikelihood,
  start: Vector,
  widths: Vector = sizesOf(start).map((size) => size / 100),
): LikelihoodFit | FitFailure {
  let params = start;
  let value = logLikelihood(start);
  if (!Number.isFinite(value)) return noFit('not-finite');
  if (start.length === 0) return { ok: true, params, se: [], covariance: [], logLikelihood: value };

  let axes: Grid = diagonal(widths);
  for (let iteration = 0, stalls = 0; iteration < MAX_ITERATIONS; iteration++) {
    const { gradient, curvature } = derivativesAt(logLikelihood, params, value, axes);
    if (!allFinite([gradient, ...curvature])) {
      axes = axes.map((axis) => scaled(axis, 1 / GROWTH));
      continue;
    }
    const { rotation, settled } = whiten(curvature);
    axes = rotation.map((mix) => times(transpose(axes), mix));
    // Along the new axes the curvature is 1, so the slopes are Newton's step. It rises even where f is not concave.
    const slopes = times(rotation, gradient);
    const step = times(transpose(axes), slopes);
    const gain = dot(slopes, slopes) / 2;
    if (gain < 1e-8) {
      const covariance = sandwich(transpose(axes), identity(axes.length));
      if (++stalls > MAX_STALLS || invertCovariance(covariance).rank < axes.length)
        return noFit('unidentified');
      const se = standardErrors(covariance);
      if (settled)
        return { ok: true, params: plus(params, step), se, covariance, logLikelihood: value + gain };
      continue;
    }
    for (let share = 1; share > 1e-12; share /= 2) {
      const trial = plus(params, step, share);
      const reached = logLikelihood(trial);
      if (!(reached >= value && reached < Infinity)) continue;
      [params, value] = [trial, reached];
      break;
    }
  }
  return noFit('not-converged');
}

/** The gradient and the negated Hessian along `axes`, by central differences. */
function derivativesAt(
  f: LogLikelihood,
  params: Vector,
  value: number,
  axes: Grid,
): { gradient: Vector; curvature: Grid } {
  const around = (axis: Vector): number[] => [SPAN, -SPAN].map((span) => f(plus(params, axis, span)));
  const fallOf = ([up, down]: number[]): number => (2 * value - up - down) / SPAN ** 2;
  const sides = axes.map(around);
  const falls = sides.map(fallOf);
  const curvature = diagonal(falls);
  for (let i = 0; i < axes.length; i++) {
    for (let j = 0; j < i; j++) {
      curvature[i][j] = curvature[j][i] = (fallOf(around(plus(axes[i], axes[j]))) - falls[i] - falls[j]) / 2;
    }
  }
  return { gradient: sides.map(([up, down]) => (up - down) / (2 * SPAN)), curvature };
}

/** The mixes of the axes along which the curvature is ±1, and whether it was near +1 along the axes as they were. */
function whiten(curvature: Grid): { rotation: Grid; settled: boolean } {
  const { values, vectors } = spectrumOf(curvature);
  return {
    rotation: values.map((value, index) => scaled(vectors[index], Math.min(Math.abs(value) ** -0.5, GROWTH))),
    settled: values.every((value) => value > 0.5 && value < 2),
  };
}
