import * as z from 'zod';
import { declareSection, maybeFigure, maybeNumber } from '../../record/declaration.ts';
import { view } from './view.ts';

export const fields = {
  pinnedDrift: z
    .strictObject({
      method: z.enum(['ols', 'fgls', 'kernel-gmm']),
      alpha: maybeFigure.describe('The level that the rate reverts to'),
      beta: maybeFigure.describe('The speed of reversion, per year; not bias-corrected'),
      blend: z.number().optional().describe("kernel-gmm: the linear drift's share a, from 0 (Stanton) to 1"),
      pValue: maybeNumber.optional().describe("kernel-gmm: Hansen's test of the linear drift"),
    })
    .nullable()
    .optional()
    .describe('The linear drift behind curve.drift, under --drift ols, fgls or kernel-gmm'),
};

export const pinnedDrift = declareSection({
  order: 60,
  topic: 'Mean reversion',
  fields,
  view,
  notes: {
    'not-estimable': 'The method has no fit on this window.',
  },
});
