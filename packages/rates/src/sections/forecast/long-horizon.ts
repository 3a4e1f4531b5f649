import { type LocationScale, standardise } from './forecast.ts';
import { addResidual, decayHistogram, Distribution, type Histogram, newHistogram } from './histogram.ts';
import { locationEvidence } from './next-move.ts';
import { advance, keepIfDue, type Pending, strideOf } from './pending.ts';
import { cycleShare, NEAR_TERM, type Standing, withPolicyCycle } from './policy-cycle.ts';
import { VOL_STEPS } from './realised-vol.ts';
import { learn, newRegression, predict, type Prior, type Regression } from './regression.ts';

interface Length {
  steps: number;
  years: number;
}

/**
 * The change over two or more steps, forecast directly: its mean is a regression on recent moves, which learns both
 * that a spike fades and that a trend lasts, and its residuals are those of past changes over as many steps.
 */
export interface LongHorizon extends Length {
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

export function newLongHorizon(steps: number, years: number): LongHorizon {
  return {
    steps,
    years,
    mean: newRegression(priorOf({ steps, years })),
    residuals: newHistogram(),
    pending: [],
  };
}

/** How many times the near term a horizon is, both in time and in steps; at least 1. */
function reachOf({ steps, years }: Length): number {
  return Math.max(Math.min(years / NEAR_TERM, steps / 10), 1);
}

function priorOf(length: Length): Prior {
  // Only with about daily steps does the slowest trend span the few months over which rates keep their direction.
  const isDaily = Math.abs(length.steps / length.years - 300) < 100;
  const momentum = isDaily ? MOMENTUM * cycleShare(length.years) : 0;
  const widening = Math.sqrt(reachOf(length));
  return PRIOR_SDS.map((sd, index) => [index === PRIOR_SDS.length - 1 ? momentum : 0, sd * widening]);
}

/** The change's scale over the root of its exposure, the sum of its steps' squared calendar factors. */
function stepScale(length: Length, { rms, longRunRms, persistence, signalShare }: Outlook): number {
  const { steps } = length;
  const today = 1 / (1 + Math.max(steps - VOL_STEPS, 0) / VARIANCE_MEMORY);
  const variance = today * rms ** 2 + (1 - today) * longRunRms ** 2;
  // Quote noise enters a change once, however long it is.
  const share = signalShare + (1 - signalShare) / steps;
  // Near horizons learn from their own outcomes that spikes fade. Far ones have too few, so they are told.
  const lasting = persistence ** (2 * Math.min(Math.log(reachOf(length)) / Math.log(FULL_REACH), 1));
  return (
    SCALE_PER_SD *
    steps ** TREND_EXPONENT *
    Math.max(lasting, 1 / Math.sqrt(steps)) *
    Math.sqrt(variance * share)
  );
}

/** The change that recent moves imply. `withPolicyCycle` completes it. */
export function predictChange(model: LongHorizon, outlook: Outlook, exposure: number): LocationScale {
  const scale = stepScale(model, outlook) * Math.sqrt(exposure);
  return { centre: predict(model.mean, outlook.moves), down: scale, up: scale };
}

export function changeResiduals({ steps, years, residuals }: LongHorizon): Distribution {
  return new Distribution(residuals, {
    // Overlapping changes say less than as many steps do, so the prior counts for more.
    priorWeight: 50 * Math.sqrt(steps),
    // Far out, a lopsided past is the last cycle's direction, and no guide to the next one's.
    symmetry: 1 - 0.75 * reachOf({ steps, years }) ** -0.3,
  });
}

export function learnChange(model: LongHorizon, outlook: Outlook, move: number, factor: number): void {
  const { steps, years, pending } = model;
  const { moves, level, usualLevel } = outlook;
  keepIfDue(pending, steps, () => ({ moves, scale: stepScale(model, outlook), level, usualLevel }));
  const done = advance(pending, steps, move, factor);
  if (!done) return;
  const { made, total, exposure } = done;
  const stride = strideOf(steps);
  const ofMoves = made.scale * Math.sqrt(exposure);
  const centre = predict(model.mean, made.moves);
  const change = withPolicyCycle({ centre, down: ofMoves, up: ofMoves }, made, years);
  const z = standardise(total, change);
  decayHistogram(model.residuals, 2 ** (-stride / RESIDUAL_HALF_LIFE));
  addResidual(model.residuals, changeResiduals(model).winsorise(z), stride);
  const scale = Math.sqrt(change.down * change.up);
  const { score, information } = locationEvidence(z);
  learn(
    model.mean,
    priorOf(model),
    made.moves.map((past) => past / scale),
    { score: (score * stride) / steps, information: (information * stride) / steps },
  );
}
