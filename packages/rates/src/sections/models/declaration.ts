import * as z from 'zod';
import { columnsOf, declareSection, maybeFigure, maybeNumber } from '../../record/declaration.ts';
import { view } from './view.ts';

const modelFit = z.strictObject({
  params: z.record(z.string(), maybeFigure),
  decimal: z
    .record(z.string(), maybeFigure)
    .optional()
    .describe('With --unit: the same for the rate as a decimal'),
  shift: z.number().optional().describe('With --shift: the parameters but α describe the rate plus this'),
  j: z.number().describe("Hansen's J"),
  df: z.int().describe('Its degrees of freedom; at 0 the model is untested'),
  pValue: maybeNumber,
  rejected: z.boolean().describe('By the J test, at 5%'),
});

export const fields = {
  models: z
    .record(z.string(), modelFit.nullable())
    .describe('Short-rate models by name, with the drift’s α and β and the realised vol'),
};

export const models = declareSection({
  order: 70,
  topic: 'Models',
  fields,
  view,
  columns: ({ models }, { paramsOf, hasUnit, hasShift }) => ({
    models: Object.entries(models).flatMap(([model, fit]) => {
      const names = [...new Set([...paramsOf(model), ...Object.keys(fit?.params ?? {})])];
      const params = names.flatMap((name) =>
        columnsOf(maybeFigure, `models.${model}.${name}`, fit?.params[name]),
      );
      const decimal = names.flatMap((name) =>
        columnsOf(maybeFigure, `models.${model}.decimal.${name}`, fit?.decimal?.[name]),
      );
      return [
        ...params,
        ...(hasUnit ? decimal : []),
        ...columnsOf(modelFit, `models.${model}`, fit, [
          'params',
          'decimal',
          ...(hasShift || fit?.shift ? [] : ['shift']),
        ]),
      ];
    }),
  }),
  notes: {
    'needs-positive':
      'Some rates are at or below zero. The message suggests a `--shift`, on which γ and σ depend.',
    'two-levels': 'The rate only flips between two values.',
    'narrow-range':
      'The range of levels is too narrow to identify the power of the level in the vol: it passes ±6.',
    misfit:
      'The fitted vol is off the realised one by over 4% (twofold under textbook GMM or `--fix`), or a model of positive rates reverts to zero or less.',
    'mostly-spikes':
      'The fast part is over half of the squared moves, which no model of one factor describes.',
    singular: 'The moments are collinear. If the moves take only two values, one moment is left out.',
    unidentified: 'The data do not tell the parameters apart.',
    'not-finite': 'The criterion is not finite at the starting values.',
    unbounded: 'A parameter is null: it has no bound, and its value lies far from the data.',
    'vol-vanishes': "The model's vol falls to zero inside the window's range.",
  },
});
