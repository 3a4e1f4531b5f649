import { type LocationScale, standardise } from './forecast.ts';
import {
  addResidual,
  decayHistogram,
  Distribution,
  type Histogram,
  newHistogram,
  type Smoothing,
} from './histogram.ts';
import { locationEvidence } from './next-move.ts';
import { advance, newPending, type Pending, strideOf } from './pending.ts';
import { cycleShare, NEAR_TERM, type Standing, withPolicyCycle } from './policy-cycle.ts';
import { VOL_STEPS } from './realised-vol.ts';
import { inUnitsOf, learn, newRegression, predict, type Prior, type Regression } from './regression.ts';

/** A horizon of two or more steps, with all that follows from its length. */
export interface Horizon {
  steps: number;
  years: number;
  prior: Prior;
  smoothing: Smoothing;
  /** What the histogram keeps of its weight between two outcomes. */
  decay: number;
  /** The scale over the standard deviation that independent moves would give. */
  scalePerSd: number;
  /** The power of `Outlook.persistence` in the scale. */
  persistencePower: number;
}

/**
 * The change over two or more steps, forecast directly: its mean is a regression on recent moves, which learns both
 * that a spike fades and that a trend lasts, and its residuals are those of past changes over as many steps.
 */
export interface LongHorizon {
  steps: number;
  mean: Regression;
  residuals: Histogram;
  pending: Pending<{ moves: number[]; scale: number } & Standing>[];
}

/** What is known when a forecast is made. */
export interface Outlook extends Standing {
  /** `Regressors.moves`. */
  moves: number[];
  /** The expected root mean square move over the next 21 steps, and over the long run. */
  rms: number;
  longRunRms: number;
  /** How much of a move lasts some weeks. */
  persistence: number;
  /** The share of a squared move that is not quote noise. */
  signalShare: number;
}

/** In the order of `Regressors.moves`. */
const PRIOR_SDS = [0.2, 0.2, 0.15, 0.15, 0.15];
/** Over a whole cycle, the prior mean of the slowest trend's coefficient: 75 more days at its pace. */
const MOMENTUM = 5.5;
/** Beyond 21 steps today's variance gives way to the long run's, and has half the weight this much further on. */
const VARIANCE_MEMORY = 360;
/** Rates trend, so their spread grows a little faster than the root of time: as steps to this power more. */
export const TREND_EXPONENT = 0.06;
/** The Student-t prior has a variance of 5/3. */
export const SCALE_PER_SD = Math.sqrt(3 / 5);
/** The reach of a year of daily steps. */
const FULL_REACH = 25;
const RESIDUAL_HALF_LIFE = 2000;

export function horizonOf(steps: number, years: number): Horizon {
  // How many times the near term it is, both in time and in steps.
  const reach = Math.max(Math.min(years / NEAR_TERM, steps / 10), 1);
  // Only with about daily steps does the slowest trend span the few months over which rates keep their direction.
  const isDaily = Math.abs(steps / years - 300) < 100;
  const momentum = isDaily ? MOMENTUM * cycleShare(years) : 0;
  return {
    steps,
    years,
    prior: PRIOR_SDS.map((sd, index) => [
      index === PRIOR_SDS.length - 1 ? momentum : 0,
      sd * Math.sqrt(reach),
    ]),
    smoothing: {
      // Overlapping changes say less than as many steps do, so the prior counts for more.
      priorWeight: 50 * Math.sqrt(steps),
      // Far out, a lopsided past is the last cycle's direction, and no guide to the next one's.
      symmetry: 1 - 0.75 * reach ** -0.3,
    },
    decay: 2 ** (-strideOf(steps) / RESIDUAL_HALF_LIFE),
    scalePerSd: SCALE_PER_SD * steps ** TREND_EXPONENT,
    // Near horizons learn from their own outcomes that spikes fade. Far ones have too few, so they are told.
    persistencePower: 2 * Math.min(Math.log(reach) / Math.log(FULL_REACH), 1),
  };
}

export function newLongHorizon({ steps, prior }: Horizon): LongHorizon {
  return { steps, mean: newRegression(prior), residuals: newHistogram(), pending: [] };
}

/** The change's scale over the root of its exposure, the sum of its steps' squared calendar factors. */
function stepScale(
  { steps, scalePerSd, persistencePower }: Horizon,
  { rms, longRunRms, persistence, signalShare }: Outlook,
): number {
  const today = 1 / (1 + Math.max(steps - VOL_STEPS, 0) / VARIANCE_MEMORY);
  const variance = today * rms ** 2 + (1 - today) * longRunRms ** 2;
  // Quote noise enters a change once, however long it is.
  const share = signalShare + (1 - signalShare) / steps;
  const lasting = Math.max(persistence ** persistencePower, 1 / Math.sqrt(steps));
  return scalePerSd * lasting * Math.sqrt(variance * share);
}

/** The change that recent moves imply. `withPolicyCycle` completes it. */
export function predictChange(
  horizon: Horizon,
  { mean }: LongHorizon,
  outlook: Outlook,
  exposure: number,
): LocationScale {
  const scale = stepScale(horizon, outlook) * Math.sqrt(exposure);
  return { centre: predict(mean, outlook.moves), down: scale, up: scale };
}

/** Keeps the forecast that `outlook` gives, to learn from its outcome. */
export function keepChange(horizon: Horizon, { pending }: LongHorizon, outlook: Outlook): void {
  const { moves, level, usualLevel } = outlook;
  pending.push(newPending({ moves, scale: stepScale(horizon, outlook), level, usualLevel }));
}

export function learnChange(horizon: Horizon, model: LongHorizon, move: number, factor: number): void {
  const { steps, years, prior, smoothing, decay } = horizon;
  const done = advance(model.pending, steps, move, factor);
  if (!done) return;
  const { made, total, exposure } = done;
  const stride = strideOf(steps);
  const ofMoves = made.scale * Math.sqrt(exposure);
  const centre = predict(model.mean, made.moves);
  const change = withPolicyCycle({ centre, down: ofMoves, up: ofMoves }, made, years);
  const z = standardise(total, change);
  decayHistogram(model.residuals, decay);
  addResidual(model.residuals, new Distribution(model.residuals, smoothing).winsorise(z), stride);
  const { score, information } = locationEvidence(z);
  learn(model.mean, prior, inUnitsOf(Math.sqrt(change.down * change.up), made.moves), {
    score: (score * stride) / steps,
    information: (information * stride) / steps,
  });
}
