import * as z from 'zod';
import { declareSection, maybeFigure } from '../../record/declaration.ts';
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
      ols: z.strictObject({ alpha: z.number(), beta: z.number() }).nullable().describe('The plain AR(1) fit'),
    })
    .describe('The linear drift β(α − r), corrected for the bias of least squares'),
};

export const drift = declareSection({
  order: 20,
  fields,
  view,
  notes: {
    'steady-trend': 'The rate changes by the same amount at every step.',
    'only-noise': 'The quotes could be noise or rounding around a fixed level; `vol.low` may be 0.',
    'maybe-noise': 'Under 150 intraday moves show signs of noise too weak to measure.',
  },
});
