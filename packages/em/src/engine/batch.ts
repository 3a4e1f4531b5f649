import { dot, invert, zeros } from '@driftline/numerics';
import { hasScore, observedInformation } from './information.ts';
import {
  checkCount,
  checkSample,
  type EmFit,
  type EmModel,
  fitOf,
  noFit,
  notConverged,
  type Run,
  type Sample,
  weightedSum,
} from './model.ts';

export interface BatchOptions {
  /** In place of the model's own guesses. */
  start?: number[];
  /**
   * Stop when the squared length of a step is below this: in complete-data standard errors if the model has a score,
   * else relative to the parameters. Default 1e-14.
   */
  tolerance?: number;
  /** Default 2,000. */
  maxIterations?: number;
  /** Extrapolate along each pair of steps (SQUAREM), where that raises the likelihood. Default true. */
  accelerate?: boolean;
}

export interface BatchFit extends EmFit {
  logLikelihood: number | null;
  converged: boolean;
  iterations: number;
  /** The log-likelihood at the start and after each iteration. It never falls by more than rounding error. */
  trace: number[];
}

/** Parameters with their E-step. */
interface Point {
  params: number[];
  sums: number[];
  logLikelihood: number | null;
}

type Ascent = Point & Pick<BatchFit, 'converged' | 'iterations' | 'trace'> & { run: Run };

const MOST_HALVINGS = 40;

/** Maximum likelihood by EM over all rows at once. Weights count as repeats of a row. */
export function fitEm(
  model: EmModel,
  data: { columns: ArrayLike<number>[]; weights?: ArrayLike<number> },
  options: BatchOptions = {},
): BatchFit {
  const sample = {
    columns: data.columns.map((column) => Float64Array.from(column)),
    weights: data.weights && Float64Array.from(data.weights),
  };
  checkSample(model, sample);
  checkCount('maxIterations', options.maxIterations ?? 1);
  if (options.start && options.start.length !== model.names.length) {
    throw new RangeError(`the start must give ${model.names.join(', ')}`);
  }
  const best = bestAscent(model, sample, options);
  if (typeof best === 'string') {
    return { ...noFit(model, best), logLikelihood: null, converged: false, iterations: 0, trace: [] };
  }

  const { params, logLikelihood, converged, iterations, trace, run } = best;
  const covariance = hasScore(model) ? invert(observedInformation(model, params, sample, run)) : null;
  const fit = { ...fitOf(model, params, covariance), logLikelihood, converged, iterations, trace };
  return converged ? fit : { ...fit, note: notConverged(iterations) };
}

/** The highest ascent from any start, or why there is none. */
export function bestAscent(model: EmModel, sample: Sample, options: BatchOptions): Ascent | string {
  if (!(weightedSum(sample, () => 1) > 0)) return 'There are no rows.';
  const starts = options.start ? [options.start] : model.starts(sample);
  if (typeof starts === 'string') return starts;
  const height = (ascent: Ascent | string): number =>
    typeof ascent === 'string' ? -Infinity : (ascent.logLikelihood ?? 0);
  return starts
    .map((start) => ascend(model, sample, start, options))
    .reduce((best, other) => (height(other) > height(best) + 1e-6 ? other : best));
}

function ascend(model: EmModel, sample: Sample, start: number[], options: BatchOptions): Ascent | string {
  const { tolerance = 1e-14, maxIterations = 2000, accelerate = true } = options;
  const run = { anchor: start, block: 0 };
  const at = (params: number[]): Point => {
    const sums = zeros(model.statistics);
    return { params, sums, logLikelihood: model.expect(params, sample, sums, run) };
  };

  /** One EM step. An M-step that is only approximate can overshoot, and is then shortened. */
  const stepFrom = (from: Point): Point | string => {
    let params = model.maximise(from.sums, run);
    if (typeof params === 'string') return params;
    if (!params.every(Number.isFinite)) return `The M-step gave ${params.join(', ')}.`;
    for (let halvings = 0; halvings < MOST_HALVINGS; halvings++) {
      const to = at(params);
      if (noLower(to, from)) return to;
      params = params.map((value, index) => (value + from.params[index]) / 2);
    }
    return 'The M-step lowers the likelihood.';
  };

  const squaredLength = (from: Point, to: Point): number => {
    const step = to.params.map((value, index) => value - from.params[index]);
    if (hasScore(model)) return Math.abs(dot(model.score(from.params, from.sums, run), step));
    return dot(step, step) / (dot(to.params, to.params) || 1);
  };

  let here = at(start);
  if (!Number.isFinite(here.logLikelihood ?? 0)) return 'The data are impossible at the start.';
  const trace = here.logLikelihood === null ? [] : [here.logLikelihood];
  let [converged, iterations, longestLeap] = [false, 0, 4];
  while (!converged && iterations < maxIterations) {
    let next = stepFrom(here);
    if (typeof next === 'string') return next;
    converged = squaredLength(here, next) < tolerance;
    if (accelerate && !converged && here.logLikelihood !== null) {
      const second = stepFrom(next);
      if (typeof second === 'string') return second;
      const { params, length } = extrapolate(here.params, next.params, second.params, longestLeap);
      const leap = at(params);
      const landed = Number.isFinite(leap.logLikelihood) ? stepFrom(leap) : 'impossible';
      const safe = typeof landed !== 'string' && noLower(landed, second);
      next = safe ? landed : second;
      if (length === longestLeap) longestLeap = safe ? 4 * length : Math.max(length / 4, 2);
    }
    here = next;
    iterations++;
    if (here.logLikelihood !== null) trace.push(here.logLikelihood);
  }
  return { ...here, converged, iterations, trace, run };
}

function noLower({ logLikelihood: to }: Point, { logLikelihood: from }: Point): boolean {
  return to === null || from === null || to >= from - 1e-11 * (1 + Math.abs(from));
}

/** Varadhan and Roland's leap from three iterates: θ₀ + 2αr + α²v, with r and v their differences and α = |r|/|v|. */
function extrapolate(
  zeroth: number[],
  first: number[],
  second: number[],
  longest: number,
): { params: number[]; length: number } {
  const r = first.map((value, index) => value - zeroth[index]);
  const v = second.map((value, index) => value - first[index] - r[index]);
  const length = Math.min(Math.max(Math.sqrt(dot(r, r) / dot(v, v)) || 1, 1), longest);
  return {
    params: zeroth.map((value, index) => value + length * (2 * r[index] + length * v[index])),
    length,
  };
}
