// Which fits are withheld because their figures would mislead, and which are published with a caution.
import { failure, type Failure, isFailure } from '@driftline/core';
import type { Figure } from '@driftline/schema';
import type { ModelCode } from './model-code.ts';
import type { Params, ShortRateModel } from './model.ts';
import { instrumentsOf } from './move-conditions.ts';
import type { MoveSummary } from './move-summary.ts';
import { meanVariance } from './coordinates.ts';
import { decayedTime } from './decayed-time.ts';
import type { ModelInput } from './drift-line.ts';

export interface Caution {
  reason: ModelCode;
  message: string;
  param?: string;
}

/** A fit whose vol is off from the realised one by more than this factor describes nothing in the data. */
const WORST_VOL_RATIO = 2;
/** A default fit's vol is within 5% of the realised one, with a margin for the binning of levels. */
const VOL_TOLERANCE = 0.04;
/** A steeper power of the level than this only imitates a change of vol over a narrow range. */
const STEEPEST_POWER = 6;

const hasFreePower = ({ positive, matching }: ShortRateModel): boolean =>
  Boolean(positive && matching?.free.includes('logVolSlope'));

function narrowRange(): Failure<ModelCode> {
  return failure(
    'narrow-range',
    'The range of levels is too narrow to tell which power of the level the vol follows.',
  );
}

/** Why a search would be in vain, if it would. */
export function screenSummary(
  model: ShortRateModel,
  summary: MoveSummary,
  exact: boolean,
): Failure<ModelCode> | undefined {
  const { slope, logVolSlope, level } = summary;
  if (exact && slope <= -1 && instrumentsOf(model, summary).drift > 1) {
    return failure(
      'fast-reversion',
      'Each level is unrelated or opposed to the one before, which no speed of reversion gives.',
    );
  }
  // Such powers overflow. The sample's logVolSlope is rough, hence the margin.
  return hasFreePower(model) && Math.abs(logVolSlope * level) > 3 * STEEPEST_POWER
    ? narrowRange()
    : undefined;
}

/** Why a solution means nothing, if so. `moveVariance` is the model's variance of a move, averaged over the sample. */
export function screenFit(
  model: ShortRateModel,
  summary: MoveSummary,
  params: Params,
  moveVariance: number,
): Failure<ModelCode> | undefined {
  const { level, residual } = summary;
  const power = Math.log(model.vol(level * 1.001, params) / model.vol(level, params)) / Math.log(1.001);
  if (hasFreePower(model) && !(Math.abs(power) <= STEEPEST_POWER)) return narrowRange();

  // The realised variance lies between these, by how much of the moves the model's drift explains.
  if (
    moveVariance > residual / WORST_VOL_RATIO ** 2 &&
    moveVariance < meanSquareOf(summary) * WORST_VOL_RATIO ** 2
  )
    return undefined;
  return misfit(Math.sqrt(Math.max(moveVariance, 0) / residual));
}

/**
 * Whether a default fit's vol is not that of the moves, as when its drift passes one large fall off as reversion.
 * Reversion at speed β undoes some of a move within its step Δ, which leaves (1 − e^(−βΔ))/βΔ of the variance.
 */
export function screenVol(
  model: ShortRateModel,
  summary: ModelInput,
  params: Params,
): Failure<ModelCode> | undefined {
  const { speed, step } = summary;
  const ratio = Math.sqrt((meanVariance(model, params, summary) * step) / meanSquareOf(summary));
  const beta = speed && !isFailure(speed) ? speed.beta : null;
  const left = decayedTime((beta?.low && beta.value) || 0, step) / step;
  return ratio > 1 - VOL_TOLERANCE && ratio * Math.sqrt(left) < 1 + VOL_TOLERANCE ? undefined : misfit(ratio);
}

function meanSquareOf({ residual, meanMove, slope, spread }: MoveSummary): number {
  return residual + meanMove ** 2 + (slope * spread) ** 2;
}

function misfit(ratio: number): Failure<ModelCode> {
  const message = `The fitted vol is ${(100 * ratio).toFixed(0)}% of the realised one, so the model does not describe these moves.`;
  return failure('misfit', message);
}

export function cautionsOf(
  model: ShortRateModel,
  summary: MoveSummary,
  params: Params,
  figures: Record<string, Figure | null>,
): Caution[] {
  const cautions: Caution[] = Object.keys(figures)
    .filter((param) => !figures[param])
    .map((param) => ({ reason: 'unbounded', param, message: `The data put no bound on ${param}.` }));
  if (model.levelParam && figures[model.levelParam] && params.beta < 0) {
    cautions.push({
      reason: 'no-reversion',
      param: model.levelParam,
      message: `Beta is negative, so ${model.levelParam} is a level that the fit moves away from, not a long-run mean.`,
    });
  }
  if (instrumentsOf(model, summary).variance < 2) {
    cautions.push({
      reason: 'singular',
      message: 'The moves take only two values, so one moment is left out.',
    });
  }
  const { levels } = summary.points;
  if ([levels[0], levels[levels.length - 1]].some((end) => model.vol(end, params) <= 0)) {
    cautions.push({
      reason: 'vol-vanishes',
      message: "The model's vol falls to zero inside the window's range.",
    });
  }
  return cautions;
}
