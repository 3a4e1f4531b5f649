import * as z from 'zod';
import { columnsOf, declareSection, maybeFigure, maybeNumber } from '../../record/declaration.ts';
import { view } from './view.ts';

export const fields = {
  vol: maybeFigure.describe('Normal vol, per root year; less quote noise if intraday'),
  volWithClosures: maybeFigure.optional().describe('Intraday only: vol with the moves across closures added'),
  volByHorizon: z
    .array(z.strictObject({ steps: z.int(), vol: maybeNumber }))
    .describe('Vol from moves over several steps; moves that undo themselves make it fall'),
};

export const vol = declareSection({
  order: 30,
  topic: 'Vol and its smile',
  fields,
  view,
  columns: ({ vol, volWithClosures, volByHorizon }) => ({
    vol: columnsOf(fields.vol, 'vol', vol, ['se']),
    volWithClosures:
      volWithClosures === undefined ? [] : columnsOf(fields.vol, 'volWithClosures', volWithClosures, ['se']),
    volByHorizon: volByHorizon.map((each) => [`volByHorizon.${each.steps}`, each.vol]),
  }),
  notes: {
    rounding: 'Rounding to a tick may be over 20% of the variance of daily or slower moves.',
    'mostly-gaps': 'Too little of the window is open time to give `volWithClosures`.',
  },
});
