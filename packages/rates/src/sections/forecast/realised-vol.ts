import type { Figure } from '@driftline/schema';
import { addResidual, decayHistogram, Distribution, type Histogram, newHistogram } from './histogram.ts';
import { advance, isDue, newPending, type Pending, strideOf } from './pending.ts';
import { learn, newRegression, predict, type Prior, type Regression } from './regression.ts';
import type { Regressors } from './running-means.ts';

/** The root mean square of the next 21 moves: a gamma regression with a log link, on the regressors of the scale. */
export interface RealisedVol {
  regression: Regression;
  /** Of the log of realised over expected, in units of `ERROR_SCALE`. */
  errors: Histogram;
  /** The share of `errors` left outside each end of the band: adaptive conformal inference, from its misses. */
  tail: number;
  pending: Pending<{ regressors: number[]; size: number; band: number[] }>[];
}

export const VOL_STEPS = 21;

/** In the order of `Regressors.scale`. Over a month the slow means count for more than they do for one step. */
const PRIOR: Prior = [
  [0.25, 0.14],
  [0.03, 0.07],
  [0.15, 0.07],
  [0.2, 0.07],
  [0.2, 0.07],
  [0.03, 0.07],
  [0.03, 0.07],
  [0.03, 0.07],
  [0.03, 0.07],
  [0, 0.02],
  [0.1, 0.12],
];
/** The usual relative error of such a forecast on daily yields. */
const ERROR_SCALE = 0.3;
/** A month counts as at most this many times its forecast in the regression. */
const LARGEST_RATIO = 2.5;
const TAIL = 0.025;
/** A miss narrows `tail` by this share, and nineteen hits undo that. */
const TAIL_GAIN = 0.1;
const STRIDE = strideOf(VOL_STEPS);
/** Each move is in several outcomes, which share its information. */
const INFORMATION = STRIDE / VOL_STEPS / ERROR_SCALE ** 2;
const ERROR_DECAY = 2 ** (-STRIDE / 1000);
const SMOOTHING = { priorWeight: 200, symmetry: 0 };

export function newRealisedVol(): RealisedVol {
  return { regression: newRegression(PRIOR), errors: newHistogram(), tail: TAIL, pending: [] };
}

/** The expected root mean square move, calendar aside. */
export function expectedRms({ regression }: RealisedVol, { size, scale }: Regressors): number {
  return size * Math.exp(predict(regression, scale));
}

/** The 95% prediction band around `expected`. */
function bandOf({ errors, tail }: RealisedVol, expected: number, floor: number): number[] {
  const distribution = new Distribution(errors, SMOOTHING);
  const low = (expected + floor) * Math.exp(ERROR_SCALE * distribution.quantile(tail)) - floor;
  const high = (expected + floor) * Math.exp(ERROR_SCALE * distribution.quantile(1 - tail)) - floor;
  return [Math.max(low, 0), Math.max(high, 0)];
}

/** Keeps the forecast that these regressors give, to learn from its outcome. */
function keepForecast(model: RealisedVol, regressors: Regressors): void {
  // Single precision halves what is stored.
  const rounded = regressors.scale.slice();
  for (let index = 0; index < rounded.length; index++) rounded[index] = Math.fround(rounded[index]);
  const band = bandOf(model, expectedRms(model, regressors), regressors.floor);
  model.pending.push(newPending({ regressors: rounded, size: regressors.size, band }));
}

export function learnVol(model: RealisedVol, regressors: Regressors, move: number, factor: number): void {
  const { floor } = regressors;
  if (isDue(model.pending, VOL_STEPS)) keepForecast(model, regressors);
  const done = advance(model.pending, VOL_STEPS, move * move, factor);
  if (!done) return;
  const realised = Math.sqrt(done.total / done.exposure);
  const [low, high] = done.made.band;
  const expected = done.made.size * Math.exp(predict(model.regression, done.made.regressors));
  learn(model.regression, PRIOR, done.made.regressors, {
    score: INFORMATION * (Math.min(Math.max(realised, floor) / expected, LARGEST_RATIO) - 1),
    information: INFORMATION,
  });
  decayHistogram(model.errors, ERROR_DECAY);
  const error = Math.log((realised + floor) / (expected + floor)) / ERROR_SCALE;
  addResidual(model.errors, new Distribution(model.errors, SMOOTHING).winsorise(error), STRIDE);
  const missed = Number(realised < low || realised > high);
  const tail = model.tail * Math.exp(TAIL_GAIN * (2 * TAIL - missed));
  model.tail = Math.min(Math.max(tail, TAIL / 5), 2 * TAIL);
}

/** The expected root mean square move and its 95% prediction band, each times `multiplier`. */
export function volFigure(model: RealisedVol, regressors: Regressors, multiplier: number): Figure {
  const expected = expectedRms(model, regressors);
  const [low, high] = bandOf(model, expected, regressors.floor);
  return { value: multiplier * expected, low: multiplier * low, high: multiplier * high };
}
