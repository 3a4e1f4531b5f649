import type { Random } from '@driftline/core';
import { randomGamma, randomPoisson } from 'd3-random';
import { decayedTime } from '../models/decayed-time.ts';
import type { Params, ShortRateModel } from '../models/model.ts';

/** Draws the rate one step after `rate`. */
export type Transition = (rate: number) => number;

/** Vasicek's exact transition: an AR(1) step. */
export function vasicekTransition(
  { alpha, beta, sigma }: Params,
  step: number,
  shock: () => number,
): Transition {
  const reverted = -Math.expm1(-beta * step);
  const spread = sigma * Math.sqrt(decayedTime(2 * beta, step));
  return (rate) => rate + reverted * (alpha - rate) + spread * shock();
}

/** CIR's exact transition: a noncentral chi-square, drawn as a Poisson mixture of gammas. It may touch zero. */
export function cirTransition({ alpha, beta, sigma }: Params, step: number, { uniform }: Random): Transition {
  const [gamma, poisson] = [randomGamma.source(uniform), randomPoisson.source(uniform)];
  const scale = (sigma * sigma * decayedTime(beta, step)) / 2;
  const shape = (2 * alpha * beta) / (sigma * sigma);
  const kept = Math.exp(-beta * step);
  return (rate) => gamma(shape + poisson((rate * kept) / scale)(), scale)();
}

/**
 * Any model's transition, by `substeps` Euler steps. Near zero a positive model's steps are lognormal, which keeps
 * the rate above it with no floor to bias the mean.
 */
export function eulerTransition(
  model: ShortRateModel,
  params: Params,
  { step, substeps }: { step: number; substeps: number },
  shock: () => number,
): Transition {
  const fine = step / substeps;
  const root = Math.sqrt(fine);
  return (start) => {
    let rate = start;
    for (let taken = 0; taken < substeps; taken++) {
      const drift = model.drift(rate, params) * fine;
      const spread = model.vol(rate, params) * root;
      const draw = shock();
      const next = rate + drift + spread * draw;
      const nearZero = model.positive && (next <= 0 || rate + drift < 6 * Math.abs(spread));
      rate = nearZero ? positiveStep(rate, drift, spread, draw) : next;
    }
    return rate;
  };
}

/** A lognormal draw with the Euler step's mean and variance. Close to zero it is skewed, as the true step is. */
function positiveStep(rate: number, drift: number, spread: number, shock: number): number {
  const mean = drift >= 0 ? rate + drift : rate * Math.exp(drift / rate);
  const variance = Math.log1p((spread / mean) ** 2);
  return Math.max(mean * Math.exp(Math.sqrt(variance) * shock - variance / 2), Number.MIN_VALUE);
}
