import type { LocationScale } from './forecast.ts';
import { addResidual, decayHistogram, Distribution, type Histogram, newHistogram } from './histogram.ts';
import { locationEvidence } from './next-move.ts';
import { advance, keepIfDue, type Pending, strideOf } from './pending.ts';
import { VOL_STEPS } from './realised-vol.ts';
import { learn, newRegression, predict, type Prior, type Regression } from './regression.ts';

/**
 * The change over two or more steps, forecast directly: its mean is a regression on recent moves, which learns both
 * that a spike fades and that a trend lasts, and its residuals are those of past changes over as many steps.
 */
export interface LongHorizon {
  steps: number;
  mean: Regression;
  residuals: Histogram;
  pending: Pending<{ moves: number[]; scale: number }>[];
}

/** What is known when a forecast is made. */
export interface Outlook {
  /** `Regressors.moves`. */
  moves: number[];
  /** The expected root mean square move over the next 21 steps, and over the long run. */
  rms: number;
  longRunRms: number;
  /** The share of a squared move that is not quote noise. */
  signalShare: number;
}

const PRIOR: Prior = [0.2, 0.2, 0.15, 0.15, 0.15].map((sd) => [0, sd]);
/** Beyond 21 steps today's variance gives way to the long run's, and has half the weight this much further on. */
const VARIANCE_MEMORY = 120;
/** Rates trend, so their spread grows a little faster than the root of time: as steps to this power more. */
const TREND_EXPONENT = 0.06;
/** The Student-t prior has a variance of 5/3. */
const SCALE_PER_SD = Math.sqrt(3 / 5);
const RESIDUAL_HALF_LIFE = 2000;

export function newLongHorizon(steps: number): LongHorizon {
  return { steps, mean: newRegression(PRIOR), residuals: newHistogram(), pending: [] };
}

/** The change's scale over the root of its exposure, the sum of its steps' squared calendar factors. */
function stepScale(steps: number, { rms, longRunRms, signalShare }: Outlook): number {
  const today = 1 / (1 + Math.max(steps - VOL_STEPS, 0) / VARIANCE_MEMORY);
  const variance = today * rms ** 2 + (1 - today) * longRunRms ** 2;
  // Quote noise enters a change once, however long it is.
  const share = signalShare + (1 - signalShare) / steps;
  return SCALE_PER_SD * steps ** TREND_EXPONENT * Math.sqrt(variance * share);
}

export function predictChange(
  { steps, mean }: LongHorizon,
  outlook: Outlook,
  exposure: number,
): LocationScale {
  const scale = stepScale(steps, outlook) * Math.sqrt(exposure);
  return { centre: predict(mean, outlook.moves), down: scale, up: scale };
}

export function changeResiduals({ steps, residuals }: LongHorizon): Distribution {
  // Overlapping changes say less than as many steps do, so the prior counts for more.
  return new Distribution(residuals, { priorWeight: 50 * Math.sqrt(steps), symmetry: 0.25 });
}

export function learnChange(model: LongHorizon, outlook: Outlook, move: number, factor: number): void {
  const { steps, pending } = model;
  keepIfDue(pending, steps, () => ({ moves: outlook.moves, scale: stepScale(steps, outlook) }));
  const done = advance(pending, steps, move, factor);
  if (!done) return;
  const stride = strideOf(steps);
  const scale = done.made.scale * Math.sqrt(done.exposure);
  const moves = done.made.moves.map((past) => past / scale);
  const z = done.total / scale - predict(model.mean, moves);
  decayHistogram(model.residuals, 2 ** (-stride / RESIDUAL_HALF_LIFE));
  addResidual(model.residuals, changeResiduals(model).winsorise(z), stride);
  const { score, information } = locationEvidence(z);
  learn(model.mean, PRIOR, moves, {
    score: (score * stride) / steps,
    information: (information * stride) / steps,
  });
}
