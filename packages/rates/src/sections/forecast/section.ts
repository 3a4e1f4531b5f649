import { isFailure } from '@driftline/core';
import { listOf, numeric, option } from '@driftline/schema';
import * as z from 'zod';
import type { Section } from '../../section.ts';
import { forecast as declaration } from './declaration.ts';
import { forecastFilter } from './filter.ts';
import { DEFAULT_HORIZONS } from '../../record/forecast-levels.ts';

const [LONGEST, MOST_HORIZONS] = [1000, 12];

const options = {
  forecastSteps: option(
    listOf(numeric(z.int('expected whole steps').min(1).max(LONGEST)))
      .refine(
        ({ length }) => length > 0 && length <= MOST_HORIZONS,
        `expected 1 to ${MOST_HORIZONS} horizons`,
      )
      .transform((steps) => [...new Set(steps)].sort((a, b) => a - b))
      .default(DEFAULT_HORIZONS),
    { value: 'LIST', help: "the forecast's horizons, in steps" },
  ),
};

/** `forecast`: vol now, and the distribution of the next changes. */
export const forecastSection: Section<typeof declaration, typeof options> = {
  declaration,
  options,
  filters: ({ settings }) => [forecastFilter(settings)],
  shapedBy: ({ forecastSteps, events }) => ({ forecastSteps, events }),
  read(context) {
    const { settings, stepsPerYearNow: stepsPerYear, events } = context;
    const forecast = context
      .state(forecastFilter(settings))
      .vol.read({ stepsPerYear, eventsAt: events.between });
    if (!isFailure(forecast)) return { forecast };
    context.note(forecast.reason, 'forecast', forecast.message);
    return { forecast: null };
  },
};
