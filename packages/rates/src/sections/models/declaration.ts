import * as z from 'zod';
import { declareSection, maybeFigure, maybeNumber } from '../../record/declaration.ts';

export const models = declareSection({
  order: 70,
  fields: {
    models: z
      .record(
        z.string(),
        z
          .strictObject({
            params: z.record(z.string(), maybeFigure),
            j: z.number(),
            df: z.int(),
            pValue: maybeNumber,
            rejected: z.boolean(),
          })
          .nullable(),
      )
      .describe('Short-rate models by name, fitted by GMM; their β is not bias-corrected'),
  },
  notes: {
    'needs-positive': 'Some rates are at or below zero. The message suggests a `--shift`.',
    'two-levels': 'The rate only flips between two values.',
    'narrow-range': 'The range of levels is too narrow to tell which power of the level the vol follows.',
    misfit: 'The fitted vol is under half or over twice the realised one.',
    singular: 'Some moments repeat others.',
    unidentified: 'The data do not tell the parameters apart.',
    'not-finite': 'The criterion is not finite at the starting values.',
    unbounded: 'The data put no bound on a parameter.',
    'vol-vanishes': "The model's vol falls to zero inside the window's range.",
  },
});
