import * as z from 'zod';
import { declareSection, maybeFigure } from '../../record/declaration.ts';
import { view } from './view.ts';

export const fields = {
  floor: z
    .strictObject({
      level: z.number().optional().describe('The floor itself'),
      alpha: maybeFigure,
      beta: maybeFigure,
      vol: maybeFigure,
      censoredShare: z.number().describe('The share of steps that ended at the floor'),
    })
    .nullable()
    .optional()
    .describe('With `--floor`: drift and vol of the shadow rate behind a floor'),
};

export const floor = declareSection({
  order: 90,
  topic: 'Floor',
  fields,
  view,
  notes: {
    'below-floor': 'The rate went under `--floor`, and is taken to be on it there.',
  },
});
