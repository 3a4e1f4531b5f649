import { figureSchema } from '@driftline/schema';
import * as z from 'zod';
import { type Column, columnsOf, declareSection, maybeNumbers } from '../../record/declaration.ts';
import { FACTOR_NAMES } from '../../record/factor-names.ts';
import { view } from './view.ts';

const factor = z.strictObject({
  share: z.number().describe("Its share of the sum of the members' variances"),
  loadings: z.array(z.number()).describe('One for each member; their squares sum to 1'),
  move: z.number().describe("The members' latest moves times their loadings, summed, in the rates' unit"),
});

const hullWhite = z.strictObject({
  a: figureSchema.describe('Mean reversion, per year; negative if vols rise with the tenor'),
  sigma: figureSchema.describe("The short rate's vol"),
  tenors: z.array(z.number()).describe('The tenors that were fitted, in years: those from the hump on'),
  misfit: z.number().describe('The root mean square of the relative errors in their vols'),
});

const basketSchema = z.strictObject({
  members: z
    .array(z.string())
    .describe('The members that have figures. Every list below but `omitted` is in this order'),
  weights: z.array(z.number()),
  tenors: maybeNumbers.describe('In years; null where neither given nor plain from the name'),
  vol: z.array(z.number()).describe("Each member's, forecast for the next step"),
  correlation: z.array(z.array(z.number())).describe('Forecast for the next step; always positive definite'),
  factors: z
    .array(factor)
    .describe(
      'Level, slope and curvature: the first three principal components of a steadier covariance than the forecast',
    ),
  contributions: z
    .array(z.number())
    .describe("Each member's share of the basket's variance. They sum to 1, and a hedge's is negative"),
  hullWhite: hullWhite.nullable().describe("Hull-White's parameters, from the vols across tenors"),
  omitted: z
    .array(z.string())
    .describe('The members that have no figures, as they are too new, long silent or constant'),
});

export const fields = {
  basket: basketSchema
    .nullable()
    .optional()
    .describe(
      'For a `--basket`: how its members move together, from a filter that does not depend on the window',
    ),
};

export const basket = declareSection({
  order: 38,
  topic: 'Basket',
  fields,
  view,
  // Baskets differ in their members, so each list is one cell.
  columns: ({ basket }) => ({
    basket: [
      ...columnsOf(basketSchema, 'basket', basket, ['factors']),
      ...FACTOR_NAMES.flatMap((name, at): Column[] =>
        columnsOf(factor, `basket.${name}`, basket?.factors[at]),
      ),
    ],
  }),
  notes: {
    'omitted-members': 'Some members are too new, long silent or constant, and have no figures.',
    'few-members': 'No member has figures yet: each needs 20 moves, some of which are not zero.',
    'few-tenors': 'Hull-White takes three members of different, known tenors.',
  },
});
