import { sumOf, type Vector } from '@driftline/numerics';
import { type EmpiricalFit, empiricalLikelihood, fitEmpiricalLikelihood } from './empirical-likelihood.ts';
import { type FitFailure, noFit } from './failure.ts';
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
  if (!(Number.isInteger(missing) && missing >= 0)) throw new RangeError(`the number missing is ${missing}`);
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
): MissingDataFit | FitFailure {
  checkSample(sample);
  const { observed, missing } = sample;
  const { response, density, range, start } = model;
  if (observed.length <= start.length) return noFit('too-few-rows');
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

export interface EmpiricalMissingFit extends MissingDataFit, EmpiricalFit {
  /** The fitted distribution of all values, on the observed ones. */
  probabilities: Vector;
  /** The overall chance of being observed. */
  responseRate: number;
  identifiedBy: 'given-response' | 'auxiliary-moments';
}

/**
 * Maximises Π π(xᵢ)pᵢ · (1 − Σπ(xᵢ)pᵢ)^missing over θ and a free distribution p. The parameters are θ, then the mean of
 * all values. In terms of qᵢ = π(xᵢ)pᵢ this is plain empirical likelihood, with each observed value weighted by 1/π.
 *
 * The data then tell only one parameter of the response. Fix its slope inside `response` and try several (a sensitivity
 * analysis), or give `auxiliary` moments. `identifiedBy` says which was done.
 */
export function fitMissingEmpirical(
  sample: IncompleteSample,
  { response, start, auxiliary = () => [] }: EmpiricalMissingModel,
): EmpiricalMissingFit | FitFailure {
  checkSample(sample);
  const { observed, missing } = sample;
  if (observed.length <= start.length + 1) return noFit('too-few-rows');
  if (missing === 0) return noFit('unidentified', 'nothing is missing, so there is no response to model');
  const known = auxiliary(observed[0]);
  if (start.length > 1 + known.length) {
    return noFit(
      'unidentified',
      "with a free distribution the response's slope must be given, or an auxiliary moment",
    );
  }

  const rows = [...observed, ...new Array<null>(missing).fill(null)];
  const lost = [-1, 0, ...known.map(() => 0)];
  const moments = (x: number | null, params: Vector): Vector => {
    if (x === null) return lost;
    const weight = 1 / response(x, params.slice(0, -1));
    return [weight - 1, weight * (x - params[start.length]), ...auxiliary(x).map((value) => weight * value)];
  };
  const observedMean = sumOf(observed) / observed.length;
  const fit = fitEmpiricalLikelihood(rows, { moments, start: [...start, observedMean] });
  if (!fit.ok) return fit;
  const seen = fit.probabilities.slice(0, observed.length);
  return {
    ...fit,
    likelihood: empiricalLikelihood(rows, { moments }),
    probabilities: seen.map((chance, row) => chance / response(observed[row], fit.params.slice(0, -1))),
    responseRate: sumOf(seen),
    identifiedBy: start.length > 1 ? 'auxiliary-moments' : 'given-response',
  };
}
