import { figureSchema } from '@driftline/schema';
import * as z from 'zod';
import { declareSection, maybeNumber } from '../../record/declaration.ts';
import { view } from './view.ts';

export const outcomeSchema = z.enum(['move', 'size', 'rise', 'change']);
export const methodSchema = z.enum(['mean-score', 'hot-deck']);

export const fields = {
  covariates: z
    .strictObject({
      outcome: outcomeSchema,
      method: methodSchema,
      moves: z.int(),
      missingShare: z.number().describe('The share of moves that lack a covariate'),
      intercept: figureSchema,
      effects: z.array(
        z.strictObject({
          name: z.string(),
          slope: figureSchema.describe(
            "Per unit of the covariate: in the rate's unit a step, or in log odds",
          ),
          completeCases: maybeNumber.describe('The slope if moves that lack a covariate are dropped'),
          bias: z.number().describe('How far the width of the strata is estimated to have shifted the slope'),
        }),
      ),
    })
    .nullable()
    .optional()
    .describe('With `--with covariates`: the moves regressed on covariates that may be missing'),
};

export const covariates = declareSection({
  order: 110,
  topic: 'Covariates',
  fields,
  view,
  notes: {
    'no-covariates': 'The ticks carry no covariates.',
    'unused-covariate': 'A covariate is never present or never varies, and is left out.',
    'e-step-bias': 'The width of the strata biases a slope by more than its standard error.',
  },
});
