import { type Random, seededRandom } from '@driftline/core';
import { UsageError } from '@driftline/schema';
import { randomGamma } from 'd3-random';
import {
  type GivenParams,
  type ModelName,
  models,
  resolveModel,
  resolveParams,
} from '../models/catalogue.ts';
import { defineModel, type Params, shiftOf, type ShortRateModel } from '../models/model.ts';
import type { ShortRate } from '../pricing/short-rate.ts';
import { cirTransition, eulerTransition, type Transition, vasicekTransition } from './transitions.ts';

/** A process given by its two functions alone, in the rate's unit per year. */
export interface Dynamics extends ShortRate {
  /** Keeps the rate above zero. */
  positive?: boolean;
}

export interface SimulationOptions {
  /** Default: `vasicek`. */
  model?: ModelName | ShortRateModel | Dynamics;
  /** Numbers, or a fit's `params` as they come. Those left out take the model's defaults. */
  params?: GivenParams;
  /**
   * The `shift` of the fit that gave `params`. A model of positive rates then describes the rate plus this, while
   * `start`, the long-run mean and the path stay levels of the rate. Other models ignore it, as their fits do.
   */
  shift?: number;
  /** The first rate. Default 5. */
  start?: number;
  /** Default 252. */
  stepsPerYear?: number;
  /** Default 1. */
  seed?: number;
  /** Student-t shocks with this many degrees of freedom (above 2), scaled to variance 1. Default: Gaussian. */
  degreesOfFreedom?: number;
  /** Euler steps in each step, where no exact transition applies. Default: enough for 2,520 a year. */
  substeps?: number;
}

/** An endless path, with its true drift and vol to judge estimates by. */
export interface Stepper extends ShortRate {
  /** The latest rate. Assign to it to make the path jump. */
  rate: number;
  /** Takes one step, and gives the new rate. */
  next(): number;
}

function modelOf(given: SimulationOptions['model'] = 'vasicek'): ShortRateModel {
  return typeof given === 'string' || 'defaults' in given
    ? resolveModel(given)
    : defineModel({ ...given, defaults: {} });
}

/** A factor with mean square 1 that, shared by a step's Gaussian shocks, makes the step Student-t. */
function studentScale(degreesOfFreedom: number, { uniform }: Random): () => number {
  const chiSquare = randomGamma.source(uniform)(degreesOfFreedom / 2, 2);
  return () => Math.sqrt((degreesOfFreedom - 2) / chiSquare());
}

function transitionOf(model: ShortRateModel, params: Params, options: SimulationOptions): Transition {
  const { stepsPerYear = 252, seed = 1, degreesOfFreedom } = options;
  const { substeps = Math.ceil(2520 / Math.max(stepsPerYear, 1)) } = options;
  if (!(stepsPerYear > 0 && stepsPerYear < Infinity)) throw new UsageError(`stepsPerYear is ${stepsPerYear}`);
  if (!(Number.isInteger(substeps) && substeps > 0)) throw new UsageError(`substeps is ${substeps}`);
  const [step, random] = [1 / stepsPerYear, seededRandom(seed)];
  const drivenBy = (shock: () => number): Transition =>
    model === models.vasicek
      ? vasicekTransition(params, step, shock)
      : eulerTransition(model, params, { step, substeps }, shock);

  if (degreesOfFreedom === undefined) {
    const exact = model === models.cir && params.sigma !== 0 && params.alpha * params.beta >= 0;
    return exact ? cirTransition(params, step, random) : drivenBy(random.normal);
  }
  if (!(degreesOfFreedom > 2 && degreesOfFreedom < Infinity)) {
    throw new UsageError(`Student-t shocks need more than 2 degrees of freedom, not ${degreesOfFreedom}`);
  }
  const drawScale = studentScale(degreesOfFreedom, random);
  let scale = 1;
  const transition = drivenBy(() => scale * random.normal());
  return (rate) => {
    scale = drawScale();
    return transition(rate);
  };
}

/**
 * An endless seeded path. Vasicek and CIR are sampled exactly, other models by fine Euler steps. Bad options, and a
 * path that explodes, throw a UsageError.
 */
export function createStepper(options: SimulationOptions = {}): Stepper {
  const { start = 5 } = options;
  const model = modelOf(options.model);
  const shift = shiftOf(model, options);
  if (!Number.isFinite(options.shift ?? 0)) throw new UsageError(`the shift is ${options.shift}`);
  const params = resolveParams(model, options.params);
  if (model.levelParam) params[model.levelParam] += shift;
  const transition = transitionOf(model, params, options);
  if (!Number.isFinite(start)) throw new UsageError(`the starting rate is ${start}`);
  if (model.positive && start + shift <= 0)
    throw new UsageError(
      `the model needs a positive starting rate, not ${start}${shift ? ` + ${shift}` : ''}`,
    );

  const stepper: Stepper = {
    rate: start,
    next: () => {
      // A jump that the caller added may have crossed zero.
      const from = model.positive ? Math.max(stepper.rate + shift, Number.MIN_VALUE) : stepper.rate;
      const rate = transition(from) - shift;
      if (!Number.isFinite(rate))
        throw new UsageError(`with these parameters the path explodes after ${stepper.rate}`);
      return (stepper.rate = rate);
    },
    drift: (rate) => model.drift(rate + shift, params),
    vol: (rate) => Math.abs(model.vol(rate + shift, params)),
  };
  return stepper;
}

/** `length` evenly spaced rates, of which the first is `start`. */
export function simulate({ length, ...options }: SimulationOptions & { length: number }): Float64Array {
  if (!(Number.isInteger(length) && length >= 0)) throw new UsageError(`the length is ${length}`);
  const stepper = createStepper(options);
  const rates = new Float64Array(length).fill(stepper.rate, 0, 1);
  for (let index = 1; index < length; index++) rates[index] = stepper.next();
  return rates;
}
