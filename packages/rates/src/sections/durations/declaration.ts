import { figureSchema } from '@driftline/schema';
import * as z from 'zod';
import { columnsOf, declareSection, maybeFigure } from '../../record/declaration.ts';
import { view } from './view.ts';

export const fields = {
  durations: z
    .strictObject({
      threshold: z.number().describe('How far the rate must get from where a spell began to end it'),
      spells: z.int(),
      censored: z.int().describe("Spells cut short by a gap, a closure or the window's end"),
      median: maybeFigure.describe('In steps'),
      age: z.int().describe('Steps since the current spell began'),
      medianRemaining: maybeFigure.describe('Further steps, among spells that reached that age'),
      survival: z
        .array(z.strictObject({ steps: z.int(), probability: figureSchema }))
        .describe('That a spell outlasts so many steps'),
    })
    .nullable()
    .optional()
    .describe('With `--with durations`: how long the rate takes to move by a threshold'),
};

export const durations = declareSection({
  order: 100,
  topic: 'Time to the next move',
  fields,
  view,
  columns: ({ durations }) => ({ durations: columnsOf(fields.durations, 'durations', durations, ['se']) }),
  notes: {
    'all-censored': 'The rate never moved by the threshold.',
    'beyond-data': 'Too few spells were seen to end for a median.',
  },
});
