import * as z from 'zod';
import { figureSchema, maybeFigure, maybeNumber } from './figure.ts';

const regime = z.strictObject({
  name: z.enum(['calm', 'stressed', 'jump']),
  weight: z.number().describe('Its share of the steps on which the rate changed'),
  weightSe: maybeNumber,
  mean: z.number().describe('Its mean move, per year'),
  vol: z.number().describe('Its root mean squared move, per root year'),
  volSe: maybeNumber,
  probability: z.number().describe('That the latest move came from it'),
});

const regimes = z.strictObject({
  components: z.array(regime).describe('Calmest first'),
  unchangedShare: z.number().describe('The share of steps on which the rate did not change'),
  latestMove: maybeNumber,
});

const floor = z.strictObject({
  alpha: maybeFigure,
  beta: maybeFigure,
  vol: maybeFigure,
  censoredShare: z.number().describe('The share of steps that ended at the floor'),
});

const durations = z.strictObject({
  threshold: z.number().describe('How far the rate must get from where a spell began to end it'),
  spells: z.int(),
  censored: z.int().describe("Spells cut short by a gap, a closure or the window's end"),
  median: maybeFigure.describe('In steps'),
  age: z.int().describe('Steps since the current spell began'),
  medianRemaining: maybeFigure.describe('Further steps, among spells that reached that age'),
  survival: z
    .array(z.strictObject({ steps: z.int(), probability: figureSchema }))
    .describe('That a spell outlasts so many steps'),
});

const covariates = z.strictObject({
  outcome: z.enum(['move', 'size', 'rise', 'change']),
  method: z.enum(['mean-score', 'hot-deck']),
  moves: z.int(),
  missingShare: z.number().describe('The share of moves that lack a covariate'),
  intercept: figureSchema,
  effects: z.array(
    z.strictObject({
      name: z.string(),
      slope: figureSchema.describe("Per unit of the covariate: in the rate's unit a step, or in log odds"),
      completeCases: maybeNumber.describe('The slope if moves that lack a covariate are dropped'),
      bias: z.number().describe('How far the width of the strata is estimated to have shifted the slope'),
    }),
  ),
});

/** What EM recovers from incomplete data. */
export const latentFields = {
  regimes: regimes.nullable(),
  floor: floor.nullable().optional(),
  durations: durations.nullable().optional(),
  covariates: covariates.nullable().optional(),
};
