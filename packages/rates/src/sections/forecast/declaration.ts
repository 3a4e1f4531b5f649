import { figureSchema } from '@driftline/schema';
import * as z from 'zod';
import { addedLater, type Column, columnsOf, declareSection } from '../../record/declaration.ts';
import {
  DEFAULT_HORIZONS,
  DEFAULT_PROBABILITIES,
  SHORTFALL_PROBABILITIES,
} from '../../record/forecast-levels.ts';
import { view } from './view.ts';

const horizon = z.strictObject({
  steps: z.int(),
  sd: z.number().describe('The standard deviation of the change over that many steps'),
  moves: z.array(z.number()).describe('Quantiles of the change from `level.last`, one for each probability'),
  shortfall: z
    .array(z.strictObject({ probability: z.number(), down: z.number(), up: z.number() }))
    .describe('The mean change beyond each probability, either way; `down` is a fall, so usually negative'),
});

export const fields = {
  forecast: addedLater(
    z
      .strictObject({
        vol: figureSchema.describe(
          'Vol now: that expected over the next 21 steps. Its band holds the realised figure 95 times in 100',
        ),
        probabilities: z.array(z.number()),
        horizons: z.array(horizon).describe('One for each of `--forecast-steps`'),
      })
      .nullable(),
  ).describe('What the next steps may bring, from a filter that does not depend on the window'),
};

function horizonColumns(steps: number, found?: z.infer<typeof horizon>): Column[] {
  const name = `forecast.${steps}`;
  return [
    [`${name}.sd`, found?.sd],
    ...DEFAULT_PROBABILITIES.map((probability, at): Column => [`${name}.q${probability}`, found?.moves[at]]),
    ...SHORTFALL_PROBABILITIES.flatMap((probability, at) =>
      (['down', 'up'] as const).map((side): Column => [
        `${name}.${side}${probability}`,
        found?.shortfall[at][side],
      ]),
    ),
  ];
}

export const forecast = declareSection({
  order: 35,
  topic: 'Rate and forecast',
  fields,
  view,
  columns: ({ forecast }, { forecastSteps = DEFAULT_HORIZONS }) => ({
    forecast: [
      ...columnsOf(figureSchema, 'forecast.vol', forecast?.vol, ['se']),
      ...(forecast?.horizons.map(({ steps }) => steps) ?? forecastSteps).flatMap((steps, at) =>
        horizonColumns(steps, forecast?.horizons[at]),
      ),
    ],
  }),
  notes: {
    'short-history': 'There are fewer than 20 moves since the start, or since a gap of over 30 days.',
    'rarely-moves': 'The rate has changed on under 5% of recent steps, as a policy rate does.',
  },
});
