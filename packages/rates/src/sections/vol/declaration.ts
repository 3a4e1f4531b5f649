import * as z from 'zod';
import { columnsOf, declareSection, maybeFigure, maybeNumber } from '../../record/declaration.ts';
import { VOL_HORIZONS } from '../../record/vol-horizons.ts';
import { view } from './view.ts';

export const fields = {
  vol: maybeFigure.describe('Normal vol, per root year; less quote noise if intraday'),
  volWithClosures: maybeFigure.optional().describe('Intraday only: vol with the moves across closures added'),
  volByHorizon: z
    .array(z.strictObject({ steps: z.int(), vol: maybeNumber }))
    .describe('Vol from moves over several steps; moves that undo themselves make it fall'),
};

const DAILY_STEPS = [1, ...VOL_HORIZONS.daily];
const ALL_STEPS = [...new Set([...DAILY_STEPS, ...VOL_HORIZONS.intraday])].sort((a, b) => a - b);

export const vol = declareSection({
  order: 30,
  topic: 'Vol and its smile',
  fields,
  view,
  // A table's header comes before its later symbols, so it has the columns of either clock unless all are daily.
  columns({ vol, volWithClosures, volByHorizon }, { hasOnlyDates }) {
    const isDaily = volWithClosures === undefined && hasOnlyDates;
    return {
      vol: columnsOf(fields.vol, 'vol', vol, ['se']),
      volWithClosures: isDaily ? [] : columnsOf(fields.vol, 'volWithClosures', volWithClosures, ['se']),
      volByHorizon: (isDaily ? DAILY_STEPS : ALL_STEPS).map((steps) => [
        `volByHorizon.${steps}`,
        volByHorizon.find((each) => each.steps === steps)?.vol,
      ]),
    };
  },
  notes: {
    rounding: 'Rounding to a tick may be over 20% of the variance of daily or slower moves.',
    'mostly-gaps': 'Too little of the window is open time to give `volWithClosures`.',
  },
});
