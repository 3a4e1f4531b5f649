import type { Calendar } from './calendar.ts';
import { type Effects, extendEffects, forgetEffects, learnEffects, newEffects, sumAt } from './effects.ts';
import { type LocationScale, standardise } from './forecast.ts';
import { addResidual, decayHistogram, Distribution, type Histogram, newHistogram } from './histogram.ts';
import {
  type Evidence,
  inUnitsOf,
  learn,
  newRegression,
  predict,
  type Prior,
  type Regression,
} from './regression.ts';
import type { Regressors } from './running-means.ts';

/** The next move is mean + scale × skew^sign(z) × z. The mean, the log scale and the log skew are regressions. */
export interface NextMove {
  mean: Regression;
  meanEffects: Effects;
  scale: Regression;
  scaleEffects: Effects;
  skew: Regression;
  residuals: Histogram;
}

export interface MovePrediction extends LocationScale {
  /** Between `down` and `up`: their geometric mean. */
  scale: number;
  /** What the calendar and events multiply the scale by. */
  factor: number;
}

/** In the order of `Regressors.scale`. */
const SCALE_PRIOR: Prior = [
  [0.05, 0.2], // intercept
  [0.03, 0.1], // sizes, at half-lives of 2, 8, 128 and 512 steps
  [0.15, 0.1],
  [0.2, 0.1],
  [0.17, 0.1],
  [0.1, 0.1], // root mean squares, at 4 and 16
  [0.1, 0.1],
  [0.05, 0.1], // strength of the trend, at 3 and 16
  [0.05, 0.1],
  [0, 0.03], // its direction
  [0.15, 0.17], // level
];
/** In the order of `Regressors.moves`. */
const MEAN_PRIOR: Prior = [0.055, 0.055, 0.035, 0.035, 0.035].map((sd) => [0, sd]);
const SKEW_PRIOR: Prior = [0.06, 0.06, 0.06, 0.06].map((sd) => [0, sd]);

/** Of the Student-t likelihood that the regressions climb. The residuals' own distribution is learnt apart. */
const DEGREES = 8;
const SCALE_INFORMATION = (2 * DEGREES) / (DEGREES + 3);
/** A move counts as at most this many scales in what is learnt about the moves after it. */
const LARGEST_MOVE = 15;
const RESIDUAL_DECAY = 2 ** (-1 / 1000);
const SMOOTHING = { priorWeight: 100, symmetry: 0.25 };

export function newNextMove(): NextMove {
  return {
    mean: newRegression(MEAN_PRIOR),
    meanEffects: newEffects(),
    scale: newRegression(SCALE_PRIOR),
    scaleEffects: newEffects(),
    skew: newRegression(SKEW_PRIOR),
    residuals: newHistogram(),
  };
}

export function winsorise(move: number, scale: number): number {
  return Math.min(Math.max(move, -LARGEST_MOVE * scale), LARGEST_MOVE * scale);
}

/** What a Student-t residual says about its mean, in scales. */
export function locationEvidence(z: number): Evidence {
  return { score: ((DEGREES + 1) * z) / (DEGREES + z * z), information: (DEGREES + 1) / (DEGREES + 3) };
}

/** Makes room for the effects of the calendar and of `kinds` kinds of event. */
export function makeRoom(model: NextMove, calendar: Calendar, kinds: number): void {
  const count = calendar.size + 2 * kinds;
  if (model.scaleEffects.values.length === count) return;
  extendEffects(model.scaleEffects, calendar.scalePrior, count);
  extendEffects(model.meanEffects, calendar.meanPrior, count);
}

/** Once a day, or once a step if steps are longer: an intraday effect has its turn only that often. */
export function ageEffects(model: NextMove, calendar: Calendar): void {
  forgetEffects(model.scaleEffects, calendar.scalePrior);
  forgetEffects(model.meanEffects, calendar.meanPrior);
}

export function calendarFactor({ scaleEffects }: NextMove, indicators: readonly number[]): number {
  return Math.exp(sumAt(scaleEffects.values, indicators));
}

export function predictMove(
  model: NextMove,
  regressors: Regressors,
  indicators: readonly number[],
): MovePrediction {
  const factor = calendarFactor(model, indicators);
  const scale = regressors.size * Math.exp(predict(model.scale, regressors.scale)) * factor;
  const skew = Math.exp(predict(model.skew, regressors.skew));
  const centre = predict(model.mean, regressors.moves) + scale * sumAt(model.meanEffects.values, indicators);
  return { centre, down: scale / skew, up: scale * skew, scale, factor };
}

export function moveResiduals({ residuals }: NextMove): Distribution {
  return new Distribution(residuals, SMOOTHING);
}

/** Learns from a move, given the prediction that these regressors and indicators gave for it. */
export function learnMove(
  model: NextMove,
  {
    regressors,
    indicators,
    prediction,
  }: { regressors: Regressors; indicators: number[]; prediction: MovePrediction },
  move: number,
): void {
  const { scale, centre } = prediction;
  const z = standardise(move, prediction);
  decayHistogram(model.residuals, RESIDUAL_DECAY);
  addResidual(model.residuals, z, 1);

  // The floor stands for rounding: without it, unchanged quotes would drive the scale to zero.
  const square = z * z + (regressors.floor / scale) ** 2;
  const excess = (DEGREES + 1) / (1 + DEGREES / square);
  const ofScale = { score: excess - 1, information: SCALE_INFORMATION };
  const scaleVariance = sumAt(model.scaleEffects.variances, indicators);
  learnEffects(
    model.scaleEffects,
    indicators,
    learn(model.scale, SCALE_PRIOR, regressors.scale, ofScale, scaleVariance),
  );

  // The score of Fernández and Steel's skewed t.
  learn(model.skew, SKEW_PRIOR, regressors.skew, {
    score: Math.sign(z) * excess,
    information: SCALE_INFORMATION + 1,
  });

  const moves = inUnitsOf(scale, regressors.moves);
  const ofMean = locationEvidence((move - centre) / scale);
  const meanVariance = sumAt(model.meanEffects.variances, indicators);
  learnEffects(model.meanEffects, indicators, learn(model.mean, MEAN_PRIOR, moves, ofMean, meanVariance));
}
