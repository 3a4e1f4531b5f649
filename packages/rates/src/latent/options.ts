import { names, numeric, option } from '@driftline/schema';
import * as z from 'zod';

export const latentOptions = {
  floor: option(numeric().optional(), {
    value: 'X',
    help: 'a level at which the rate is held: adds drift and vol corrected for it',
  }),
  threshold: option(numeric(z.number().positive('expected a number above zero')).optional(), {
    value: 'X',
    help: 'the move that ends a spell, for --with durations; chosen from the data if not given',
  }),
  covariate: option(names.optional(), {
    value: 'NAME',
    help: "a tick covariate or file column, for --with covariates; the first ticks' own if not given",
    repeatable: true,
  }),
  outcome: option(z.enum(['move', 'size', 'rise', 'change']).default('move'), {
    value: 'move|size|rise|change',
    help: 'what covariates explain: the move, its size, or the odds of a rise or of any change',
  }),
  impute: option(z.enum(['mean-score', 'hot-deck']).default('mean-score'), {
    value: 'mean-score|hot-deck',
    help: 'how missing covariates are made up for',
  }),
};
