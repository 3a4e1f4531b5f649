import * as z from 'zod';
import { addedLater, declareSection, maybeNumber } from '../../record/declaration.ts';
import { view } from './view.ts';

export const fields = {
  level: z
    .strictObject({
      last: z.number(),
      lastMove: addedLater(maybeNumber).describe('Its change from the observation before, even across a gap'),
      mean: z.number(),
      median: z.number(),
      min: z.number(),
      max: z.number(),
      sd: maybeNumber,
      skewness: maybeNumber,
      excessKurtosis: maybeNumber,
    })
    .describe("The rate's distribution over the window; sd, skewness and kurtosis are sample-adjusted"),
};

export const level = declareSection({ order: 10, topic: 'Rate and forecast', fields, view, notes: {} });
