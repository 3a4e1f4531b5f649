import {
  allFinite,
  dot,
  type Grid,
  type Inverse,
  invertCovariance,
  plus,
  quadraticForm,
  sandwich,
  scaled,
  solve,
  times,
  type Vector,
} from '@driftline/numerics';
import type { MomentConditions } from './conditions.ts';
import { slopesOf } from './differences.ts';
import { type FitFailure, noFit } from './failure.ts';

/** A fixed weight matrix; the inverse covariance, renewed after every step; or that inverse as part of the criterion. */
export type Weighting = Grid | 'iterated' | 'cue';

export interface SearchOptions {
  /** Each parameter's typical size, for finite differences. Default: its starting value's, up to 1. */
  sizes: Vector;
  /** Stop at a step shorter than this many standard errors. Default 1e-5. */
  tolerance: number;
  /** Default 100. */
  maxIterations: number;
}

export interface Solution {
  ok: true;
  params: Vector;
  iterations: number;
  /** The rest was found one step, shorter than the tolerance, from `params`: g, its slopes G, S, W and (G′WG)⁻¹. */
  mean: Vector;
  slopes: Grid;
  covariance: Grid;
  efficient: Inverse;
  weight: Grid;
  bread: Inverse;
}

interface Step {
  from: Vector;
  by: Vector;
}

/** Steps shorter than this many standard errors are in the criterion's quadratic bowl, and are taken unchecked. */
const NEAR = 1;

/**
 * Minimises g′Wg by Gauss-Newton steps. Iterated GMM renews W after each step, not after each minimisation: the fixed
 * point G′W(θ)g = 0 is the same, and is reached in a fraction of the work.
 */
export function search(
  conditions: MomentConditions,
  start: Vector,
  weighting: Weighting,
  { sizes, tolerance, maxIterations }: SearchOptions,
): Solution | FitFailure {
  const meanAt = (params: Vector): Vector => conditions.mean(params);
  let params = start;
  let previous: Step | undefined;
  for (let iterations = 1; iterations <= maxIterations; iterations++) {
    const mean = meanAt(params);
    const slopes = slopesOf(meanAt, params, sizes, mean);
    const covariance = conditions.covariance(params);
    if (!allFinite(slopes) || !allFinite(covariance))
      return noFit(iterations > 1 ? 'not-converged' : 'not-finite');

    const efficient = invertCovariance(covariance);
    const weight = typeof weighting === 'string' ? efficient.inverse : weighting;
    const weighted = times(weight, mean);
    let gradient = times(slopes, weighted);
    if (weighting === 'cue')
      gradient = plus(gradient, covarianceSlopes(conditions, params, weighted, sizes), -0.5);
    const curvature = sandwich(slopes, weight);
    if (!allFinite([gradient, ...curvature])) return noFit('not-converged');

    const bread = invertCovariance(curvature);
    const step = { from: params, by: scaled(times(bread.inverse, gradient), -1) };
    const information = weight === efficient.inverse ? curvature : sandwich(slopes, efficient.inverse);
    const length = Math.sqrt(conditions.count * Math.abs(quadraticForm(information, step.by)));
    if (length < tolerance) {
      return {
        ok: true,
        params: plus(params, step.by),
        iterations,
        mean,
        slopes,
        covariance,
        efficient,
        weight,
        bread,
      };
    }

    const next =
      previous && length < NEAR
        ? extrapolate(step, previous, information)
        : descend(
            step,
            (trial) => criterionAt(conditions, trial, weighting === 'cue' ? undefined : weight),
            dot(mean, weighted),
          );
    if (!next) return noFit('not-converged');
    params = next;
    previous = length < 3 * NEAR ? step : undefined;
  }
  return noFit('not-converged');
}

/** Where one Gauss-Newton step under a given weight leads. It needs no covariance, and is not checked. */
export function stepWith(
  conditions: MomentConditions,
  params: Vector,
  weight: Grid,
  sizes: Vector,
): Vector | null {
  const mean = conditions.mean(params);
  const slopes = slopesOf((at) => conditions.mean(at), params, sizes, mean);
  const step = solve(sandwich(slopes, weight), times(slopes, times(weight, mean)));
  return step && plus(params, step, -1);
}

/** g′Wg; without a weight, with the inverse of the covariance at the same parameters. */
function criterionAt(conditions: MomentConditions, params: Vector, weight?: Grid): number {
  if (weight) return quadraticForm(weight, conditions.mean(params));
  const covariance = conditions.covariance(params);
  return allFinite(covariance) ? criterionAt(conditions, params, invertCovariance(covariance).inverse) : NaN;
}

/** z′(∂S/∂θⱼ)z at z = Wg: what the weight's own dependence on θ takes from the criterion's gradient. */
function covarianceSlopes(
  conditions: MomentConditions,
  params: Vector,
  weighted: Vector,
  sizes: Vector,
): Vector {
  return slopesOf((at) => [quadraticForm(conditions.covariance(at), weighted)], params, sizes).flat();
}

/** Halves the step until the criterion falls. */
function descend(
  { from, by }: Step,
  criterion: (params: Vector) => number,
  current: number,
): Vector | undefined {
  for (let share = 1; share > 1e-9; share /= 2) {
    const trial = plus(from, by, share);
    if (criterion(trial) <= current * (1 + 1e-12)) return trial;
  }
  return undefined;
}

/**
 * Anderson's secant step. Under a wrong model, renewing the weight converges only geometrically or swings from side to
 * side; this jumps to the limit of such a series. Steps that grow are left alone.
 */
function extrapolate(step: Step, previous: Step, metric: Grid): Vector {
  const target = plus(step.from, step.by);
  const change = plus(step.by, previous.by, -1);
  const mix = dot(step.by, times(metric, change)) / quadraticForm(metric, change);
  if (!(mix < 1)) return target;
  return plus(target, plus(plus(previous.from, previous.by), target, -1), Math.max(mix, -10));
}
