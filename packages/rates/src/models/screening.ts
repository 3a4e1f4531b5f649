// Which fits are withheld because their figures would mislead, and which are published with a caution.
import type { Figure } from '@driftline/schema';
import type { Params, ShortRateModel } from './model.ts';
import { instrumentsOf } from './move-conditions.ts';
import { type ModelCode, type Refusal, refusal } from './refusal.ts';
import type { Sample } from './sample.ts';

export interface Caution {
  reason: ModelCode;
  message: string;
  param?: string;
}

/** A fit whose vol is off from the realised one by more than this factor describes nothing in the data. */
const WORST_VOL_RATIO = 2;
/** A steeper power of the level than this only imitates a change of vol over a narrow range. */
const STEEPEST_POWER = 6;

const hasFreePower = ({ positive, matching }: ShortRateModel): boolean =>
  Boolean(positive && matching?.free.includes('tilt'));

function narrowRange(): Refusal {
  return refusal(
    'narrow-range',
    'The range of levels is too narrow to tell which power of the level the vol follows.',
  );
}

/** Why a search would be in vain, if it would. */
export function screenSample(model: ShortRateModel, sample: Sample, exact: boolean): Refusal | undefined {
  const { slope, tilt, level } = sample;
  if (exact && slope <= -1 && instrumentsOf(model, sample).drift > 1) {
    return refusal(
      'fast-reversion',
      'Each level is unrelated or opposed to the one before, which no speed of reversion gives.',
    );
  }
  // Such powers overflow. The sample's tilt is rough, hence the margin.
  return hasFreePower(model) && Math.abs(tilt * level) > 3 * STEEPEST_POWER ? narrowRange() : undefined;
}

/** Why a solution means nothing, if so. `moveVariance` is the model's variance of a move, averaged over the sample. */
export function screenFit(
  model: ShortRateModel,
  sample: Sample,
  params: Params,
  moveVariance: number,
): Refusal | undefined {
  const { level, residual, meanMove, slope, spread } = sample;
  const power = Math.log(model.vol(level * 1.001, params) / model.vol(level, params)) / Math.log(1.001);
  if (hasFreePower(model) && !(Math.abs(power) <= STEEPEST_POWER)) return narrowRange();

  // The realised variance lies between these, by how much of the moves the model's drift explains.
  const meanSquare = residual + meanMove ** 2 + (slope * spread) ** 2;
  if (moveVariance > residual / WORST_VOL_RATIO ** 2 && moveVariance < meanSquare * WORST_VOL_RATIO ** 2)
    return undefined;
  const percent = (100 * Math.sqrt(Math.max(moveVariance, 0) / residual)).toFixed(0);
  return refusal(
    'misfit',
    `The fitted vol is ${percent}% of the realised one, so the model does not describe these moves.`,
  );
}

export function cautionsOf(
  model: ShortRateModel,
  sample: Sample,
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
  if (instrumentsOf(model, sample).variance < 2) {
    cautions.push({
      reason: 'singular',
      message: 'The moves take only two values, so one moment is left out.',
    });
  }
  const { levels } = sample.points;
  if ([levels[0], levels[levels.length - 1]].some((end) => model.vol(end, params) <= 0)) {
    cautions.push({
      reason: 'vol-vanishes',
      message: "The model's vol falls to zero inside the window's range.",
    });
  }
  return cautions;
}
