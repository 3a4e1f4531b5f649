import * as z from 'zod';
import { declareSection, maybeFigure, maybeNumber } from '../../record/declaration.ts';
import { view } from './view.ts';

export const fields = {
  vol: maybeFigure.describe('Normal vol, per root year; less quote noise if intraday'),
  volWithClosures: maybeFigure.optional().describe('Intraday only: vol with the moves across closures added'),
  volByHorizon: z
    .array(z.strictObject({ steps: z.int(), vol: maybeNumber }))
    .describe('Vol from moves over several steps; moves that undo themselves make it fall'),
};

/** Those of daily and of intraday symbols, which one run may mix. */
const HORIZONS = [1, 2, 4, 5, 8, 16, 21, 32, 64, 128];

export const vol = declareSection({
  order: 30,
  fields,
  view,
  columns: ({ volByHorizon: vols }) => ({
    volByHorizon: HORIZONS.map((at) => [`volByHorizon.${at}`, vols.find(({ steps }) => steps === at)?.vol]),
  }),
  notes: {
    rounding: 'Rounding to a tick may be over 20% of the variance of daily or slower moves.',
    'mostly-gaps': 'Too little of the window is open time to give `volWithClosures`.',
  },
});
