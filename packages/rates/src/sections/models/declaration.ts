import * as z from 'zod';
import { columnsOf, declareSection, maybeFigure, maybeNumber } from '../../record/declaration.ts';
import { view } from './view.ts';

const modelFit = z.strictObject({
  params: z.record(z.string(), maybeFigure),
  j: z.number().describe("Hansen's J"),
  df: z.int().describe('Its degrees of freedom; at 0 the model is untested'),
  pValue: maybeNumber,
  rejected: z.boolean().describe('By the J test, at 5%'),
});

export const fields = {
  models: z
    .record(z.string(), modelFit.nullable())
    .describe('Short-rate models by name, fitted by GMM; their β is not bias-corrected'),
};

export const models = declareSection({
  order: 70,
  fields,
  view,
  columns: ({ models }, { paramsOf }) => ({
    models: Object.entries(models).flatMap(([model, fit]) => {
      const names = [...new Set([...paramsOf(model), ...Object.keys(fit?.params ?? {})])];
      const params = names.flatMap((name) =>
        columnsOf(maybeFigure, `models.${model}.${name}`, fit?.params[name]),
      );
      return [...params, ...columnsOf(modelFit, `models.${model}`, fit, ['params'])];
    }),
  }),
  notes: {
    'needs-positive':
      'Some rates are at or below zero. The message suggests a `--shift`, on which γ and σ depend.',
    'two-levels': 'The rate only flips between two values.',
    'narrow-range':
      'The range of levels is too narrow to identify the power of the level in the vol: it passes ±6.',
    misfit: 'The fitted vol is under half or over twice the realised one.',
    singular: 'The moments are collinear. If the moves take only two values, one moment is left out.',
    unidentified: 'The data do not tell the parameters apart.',
    'not-finite': 'The criterion is not finite at the starting values.',
    unbounded: 'A parameter is null: it has no bound, and its value lies far from the data.',
    'vol-vanishes': "The model's vol falls to zero inside the window's range.",
  },
});
