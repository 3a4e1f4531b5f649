import { figureSchema } from '@driftline/schema';
import * as z from 'zod';
import { columnsOf, declareSection, maybeFigure } from '../../record/declaration.ts';
import { view } from './view.ts';

export const fields = {
  drift: z
    .strictObject({
      alpha: maybeFigure.describe('The level that the rate reverts to'),
      beta: maybeFigure.describe('The speed of reversion, per year: median-unbiased, and never negative'),
      halfLife: maybeFigure.describe('ln 2 / beta, in years'),
      meanReverting: z
        .boolean()
        .describe("Whether there is evidence of reversion, at 5%: beta's interval excludes zero"),
      fast: z
        .strictObject({
          share: figureSchema.describe('Its share of the variance of one-step moves'),
          halfLife: maybeFigure.describe('In years'),
          levelVol: maybeFigure.describe('The vol of the level without it, per root year'),
        })
        .nullable()
        .optional()
        .describe(
          'Spikes or noise that fade much sooner than the level reverts, and are left out of its drift',
        ),
      ols: z.strictObject({ alpha: z.number(), beta: z.number() }).nullable().describe('The plain AR(1) fit'),
    })
    .describe('The linear drift β(α − r), corrected for the bias of least squares'),
};

export const drift = declareSection({
  order: 20,
  topic: 'Mean reversion',
  fields,
  view,
  columns: ({ drift }) => ({ drift: columnsOf(fields.drift, 'drift', drift, ['se']) }),
  notes: {
    'steady-trend': 'The rate changes by the same amount at every step.',
    'only-noise': 'The quotes could be spikes, noise or rounding around a fixed level; `vol.low` may be 0.',
    'only-spikes': 'In under two years of fixings, all moves faded within weeks. Only `drift.fast` is given.',
    'maybe-noise': 'Under 150 intraday moves show signs of noise too weak to measure.',
  },
});
