import * as z from 'zod';
import { declareSection, maybeFigure, maybeNumber } from '../../record/declaration.ts';

export const vol = declareSection({
  order: 30,
  fields: {
    vol: maybeFigure.describe('Normal vol, per root year; less quote noise if intraday'),
    volWithClosures: maybeFigure
      .optional()
      .describe('Intraday only: vol with the moves across closures added'),
    volByHorizon: z
      .array(z.strictObject({ steps: z.int(), vol: maybeNumber }))
      .describe('Vol from moves over several steps; moves that undo themselves make it fall'),
  },
  notes: {
    rounding: 'Rounding to a tick may be over 20% of the variance of daily or slower moves.',
    'mostly-gaps': 'Too little of the window is open time to give `volWithClosures`.',
  },
});
