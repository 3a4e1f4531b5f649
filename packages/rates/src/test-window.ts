import { DAY, type WindowSpec } from '@driftline/core';
import { type OptionsIn, parseOptions } from '@driftline/schema';
import { planOf } from './plan.ts';
import { RateWindow } from './rate-window.ts';
import { readFigures } from './read-figures.ts';
import type { Figures } from './record/estimate.ts';
import { rateOptions } from './settings.ts';
import type { Section } from './section.ts';

interface Trial {
  spec?: WindowSpec;
  step?: number;
  stepsPerYear?: number;
  blockSize?: number;
  /** Whether a gap comes before a position. */
  opens?: (index: number) => boolean;
  volume?: number[];
  /** The position of the first rate to take. */
  from?: number;
  sections?: Section[];
}

/** For tests: the figures of a live window that has seen `rates`. */
export function windowFigures(
  rates: ArrayLike<number>,
  options: OptionsIn<typeof rateOptions>,
  trial: Trial = {},
): Figures {
  const { spec = 'all', step = DAY, stepsPerYear = 252, blockSize, opens, volume = [], from = 0 } = trial;
  const plan = planOf(parseOptions(rateOptions, options), trial.sections);
  const window = new RateWindow(plan, {
    spec,
    step,
    intraday: step < DAY,
    covariates: plan.settings.covariate ?? ['volume'],
    blockSize,
  });
  for (let index = from, run = -1; index < rates.length; index++) {
    run = opens?.(index) ? 0 : run + 1;
    window.append([index * step, rates[index], run, volume[index] ?? NaN]);
  }
  return readFigures(window, { stepsPerYear });
}
