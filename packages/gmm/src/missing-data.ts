import type { Vector } from './algebra.ts';
import { fitGmm } from './batch.ts';
import { empiricalRatio } from './empirical-ratio.ts';
import { type Failure, failure } from './failure.ts';
import { type LikelihoodFit, type LogLikelihood, maximiseLikelihood } from './likelihood.ts';

/** Independent draws of which some were lost, with a chance that may depend on the lost value itself. */
export interface IncompleteSample {
  observed: Vector;
  /** How many were lost. */
  missing: number;
}

interface ResponseModel {
  /** π(x; θ), the chance that the value x is observed. */
  response: (value: number, params: Vector) => number;
  start: Vector;
}

export interface ParametricMissingModel extends ResponseModel {
  /** f(x; θ), of all values, observed or not. It shares one θ with `response`. */
  density: (value: number, params: Vector) => number;
  /** A finite range that holds all but a negligible part of the density. */
  range: (params: Vector) => [low: number, high: number];
}

export interface EmpiricalMissingModel extends ResponseModel {
  /** Functions of x whose mean over all values is known to be zero. Each identifies one more parameter of `response`. */
  auxiliary?: (value: number) => Vector;
}

/** The fit, with its likelihood for `ratioInterval`. */
export type MissingDataFit = LikelihoodFit & { likelihood: LogLikelihood };

const PANELS = 512;

function checkSample({ observed, missing }: IncompleteSample): void {
  const bad = observed.findIndex((value) => !Number.isFinite(value));
  if (bad >= 0) throw new RangeError(`observed holds ${observed[bad]} at row ${bad}`);
  if (!(missing >= 0 && missing < Infinity)) throw new RangeError(`the number missing is ${missing}`);
}

/** By two-point Gauss-Legendre panels. The nodes are fixed, so the result is smooth in θ, and avoid the range's ends. */
function integrate(f: (x: number) => number, [low, high]: [number, number]): number {
  const width = (high - low) / PANELS;
  const offset = width / Math.sqrt(12);
  let sum = 0;
  for (let panel = 0.5; panel < PANELS; panel++)
    sum += f(low + panel * width - offset) + f(low + panel * width + offset);
  return (sum * width) / 2;
}

/**
 * Maximises Σ ln π(xᵢ)f(xᵢ) + missing · ln ∫(1 − π)f. Only the assumed form of f tells how the response depends on the
 * value, so the result is as good as that assumption.
 */
export function fitMissingParametric(
  sample: IncompleteSample,
  model: ParametricMissingModel,
): MissingDataFit | Failure {
  checkSample(sample);
  const { observed, missing } = sample;
  const { response, density, range, start } = model;
  if (observed.length <= start.length) return failure('too-few-rows');
  const likelihood: LogLikelihood = (params) => {
    const seen = observed.reduce((sum, x) => sum + Math.log(response(x, params) * density(x, params)), 0);
    if (missing === 0) return seen;
    return (
      seen +
      missing * Math.log(integrate((x) => (1 - response(x, params)) * density(x, params), range(params)))
    );
  };
  const fit = maximiseLikelihood(likelihood, start);
  return fit.ok ? { ...fit, likelihood } : fit;
}

/**
 * The empirical likelihood with a free distribution. Its parameters are the response's θ, then the overall response rate,
 * then the mean of all values; `probabilities` is the fitted distribution, on the observed values.
 *
 * The data then tell only one parameter of the response. Fix its slope inside `response` and try several (a sensitivity
 * analysis), or give `auxiliary` moments. `identifiedBy` says which was done.
 */
export function fitMissingEmpirical(
  sample: IncompleteSample,
  { response, start, auxiliary = () => [] }: EmpiricalMissingModel,
):
  | (MissingDataFit & { probabilities: Vector; identifiedBy: 'given-response' | 'auxiliary-moments' })
  | Failure {
  checkSample(sample);
  const { observed, missing } = sample;
  if (observed.length <= start.length + 2) return failure('too-few-rows');
  if (missing === 0) return failure('unidentified', 'nothing is missing, so there is no response to model');
  if (start.length > 1 + auxiliary(observed[0]).length) {
    return failure(
      'unidentified',
      "with a free distribution the response's slope must be given, or an auxiliary moment",
    );
  }
  const split = (params: Vector): [theta: Vector, rate: number, mean: number] => [
    params.slice(0, -2),
    params[start.length],
    params[start.length + 1],
  ];
  const constraintsAt = (params: Vector): Vector[] => {
    const [theta, rate, mean] = split(params);
    return observed.map((x) => [response(x, theta) - rate, x - mean, ...auxiliary(x)]);
  };
  const likelihood: LogLikelihood = (params) => {
    const [theta, rate] = split(params);
    const ratio = empiricalRatio(constraintsAt(params));
    if (!ratio.feasible) return -Infinity;
    const seen = observed.reduce((sum, x) => sum + Math.log(response(x, theta)), 0);
    return seen + missing * Math.log1p(-rate) - ratio.statistic / 2;
  };

  // Weighting each observed value by 1/π gives a consistent and feasible start. A null row stands for a lost value.
  const rough = fitGmm([...observed, ...new Array<null>(Math.round(missing)).fill(null)], {
    start: [...start, observed.length / (observed.length + missing), observed[0]],
    moments: (x, params) => {
      const [theta, rate, mean] = split(params);
      const weight = x === null ? 0 : 1 / response(x, theta);
      const value = x ?? observed[0];
      return [
        Math.sign(weight) - rate,
        weight - 1,
        weight * (value - mean),
        ...auxiliary(value).map((h) => weight * h),
      ];
    },
  });
  const fit = rough.ok ? maximiseLikelihood(likelihood, rough.params, rough.se) : rough;
  if (!fit.ok) return fit.reason === 'not-finite' && rough.ok ? failure('infeasible') : fit;
  const ratio = empiricalRatio(constraintsAt(fit.params));
  if (!ratio.feasible) return failure('infeasible');
  const identifiedBy = start.length > 1 ? 'auxiliary-moments' : 'given-response';
  return { ...fit, likelihood, probabilities: ratio.probabilities, identifiedBy };
}
