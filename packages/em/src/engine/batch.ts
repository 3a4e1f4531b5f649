import { type Failure, failure, isFailure } from '@driftline/core';
import { dot, invert, plus } from '@driftline/numerics';
import { hasScore, observedInformation } from './information.ts';
import {
  checkCount,
  checkData,
  type EmData,
  type EmFit,
  type EmModel,
  expected,
  fitOf,
  type Iterate,
  noFit,
  notConverged,
  type Run,
  weightedSum,
} from './model.ts';

export interface BatchOptions {
  /**
   * Stop when the squared length of a step is below this: in complete-data standard errors if the model has a score,
   * else relative to the parameters. Default 1e-14.
   */
  tolerance?: number;
  /** Default 2,000. */
  maxIterations?: number;
}

/** What `fitEm` gives: the estimate, and how the iteration went. */
export interface BatchFit extends EmFit {
  logLikelihood: number | null;
  converged: boolean;
  iterations: number;
  /** The log-likelihood at the start and after each iteration. It never falls by more than rounding error. */
  trace: number[];
}

type Ascent = Iterate & Pick<BatchFit, 'converged' | 'iterations' | 'trace'> & { run: Run };

const MOST_HALVINGS = 40;

/** Maximum likelihood by EM over all rows at once, accelerated by SQUAREM. Weights count as repeats of a row. */
export function fitEm(
  model: EmModel,
  data: { columns: ArrayLike<number>[]; weights?: ArrayLike<number> },
  options: BatchOptions = {},
): BatchFit {
  const sample = {
    columns: data.columns.map((column) => Float64Array.from(column)),
    weights: data.weights && Float64Array.from(data.weights),
  };
  checkData(model, sample);
  checkCount('maxIterations', options.maxIterations ?? 1);
  const best = bestAscent(model, sample, options);
  if (isFailure(best)) {
    return { ...noFit(model, best), logLikelihood: null, converged: false, iterations: 0, trace: [] };
  }

  const { params, logLikelihood, converged, iterations, trace, run } = best;
  const covariance = hasScore(model) ? invert(observedInformation(model, params, sample, run)) : null;
  const fit = { ...fitOf(model, params, covariance), logLikelihood, converged, iterations, trace };
  return converged ? fit : { ...fit, note: notConverged(iterations) };
}

/** The highest ascent from any start, or why there is none. */
export function bestAscent(model: EmModel, sample: EmData, options: BatchOptions): Ascent | Failure {
  if (!(weightedSum(sample) > 0)) return failure('no-rows', 'There are no rows.');
  const starts = model.starts(sample);
  if (isFailure(starts)) return starts;
  const heightOf = (ascent: Ascent | Failure): number =>
    isFailure(ascent) ? -Infinity : (ascent.logLikelihood ?? 0);
  return starts
    .map((start) => ascend(model, sample, start, options))
    .reduce((best, other) => (heightOf(other) > heightOf(best) + 1e-6 ? other : best));
}

function ascend(model: EmModel, sample: EmData, start: number[], options: BatchOptions): Ascent | Failure {
  const { tolerance = 1e-14, maxIterations = 2000 } = options;
  const run = { anchor: start, block: 0 };
  const at = (params: number[]): Iterate => expected(model, params, sample, run);

  /** One EM step. An M-step that is only approximate can overshoot, and is then shortened. */
  const stepFrom = (from: Iterate): Iterate | Failure => {
    let params = model.maximise(from.sums, run);
    if (isFailure(params)) return params;
    if (!params.every(Number.isFinite)) return failure('not-finite', `The M-step gave ${params.join(', ')}.`);
    for (let halvings = 0; halvings < MOST_HALVINGS; halvings++) {
      const to = at(params);
      if (noLower(to, from)) return to;
      params = params.map((value, index) => (value + from.params[index]) / 2);
    }
    return failure('not-converged', 'The M-step lowers the likelihood.');
  };

  const squaredLength = (from: Iterate, to: Iterate): number => {
    const step = plus(to.params, from.params, -1);
    if (hasScore(model)) return Math.abs(dot(model.score(from.params, from.sums, run), step));
    return dot(step, step) / (dot(to.params, to.params) || 1);
  };

  let here = at(start);
  if (!Number.isFinite(here.logLikelihood ?? 0))
    return failure('not-finite', 'The data are impossible at the start.');
  const trace = here.logLikelihood === null ? [] : [here.logLikelihood];
  let [converged, iterations, longestLeap] = [false, 0, 4];
  while (!converged && iterations < maxIterations) {
    let next = stepFrom(here);
    if (isFailure(next)) return next;
    converged = squaredLength(here, next) < tolerance;
    if (!converged && here.logLikelihood !== null) {
      const second = stepFrom(next);
      if (isFailure(second)) return second;
      const { params, length } = extrapolate(here.params, next.params, second.params, longestLeap);
      const leap = at(params);
      const landed = Number.isFinite(leap.logLikelihood) ? stepFrom(leap) : null;
      const safe = landed !== null && !isFailure(landed) && noLower(landed, second);
      next = safe ? landed : second;
      if (length === longestLeap) longestLeap = safe ? 4 * length : Math.max(length / 4, 2);
    }
    here = next;
    iterations++;
    if (here.logLikelihood !== null) trace.push(here.logLikelihood);
  }
  return { ...here, converged, iterations, trace, run };
}

function noLower({ logLikelihood: to }: Iterate, { logLikelihood: from }: Iterate): boolean {
  return to === null || from === null || to >= from - 1e-11 * (1 + Math.abs(from));
}

/** Varadhan and Roland's leap from three iterates: θ₀ + 2αr + α²v, with r and v their differences and α = |r|/|v|. */
function extrapolate(
  zeroth: number[],
  first: number[],
  second: number[],
  longest: number,
): { params: number[]; length: number } {
  const r = plus(first, zeroth, -1);
  const v = plus(plus(second, first, -1), r, -1);
  const length = Math.min(Math.max(Math.sqrt(dot(r, r) / dot(v, v)) || 1, 1), longest);
  return { params: plus(plus(zeroth, r, 2 * length), v, length * length), length };
}
