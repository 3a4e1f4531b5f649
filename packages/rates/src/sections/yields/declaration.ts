import * as z from 'zod';
import { basis, pricingNotes } from '../../record/pricing-basis.ts';
import { declareSection, maybeNumbers } from '../../record/declaration.ts';
import { view } from './view.ts';

export const fields = {
  yields: z
    .strictObject({
      basis,
      maturity: z.array(z.number()).describe('In years; empty if nothing is priced'),
      yield: z.array(z.number()).describe("Zero-coupon, continuously compounded, in the rate's unit"),
      yieldLow: maybeNumbers,
      yieldHigh: maybeNumbers,
      quantilesFrom: z
        .string()
        .optional()
        .describe('`forecast`, or under `--price-on` the model whose quantiles they are'),
      quantiles: z
        .array(
          z.strictObject({
            horizon: z.number().describe('In years'),
            days: z.number().optional().describe('The same in trading days, if it was given in days'),
            probability: z.array(z.number()),
            rate: maybeNumbers,
            rateLow: maybeNumbers.describe(
              "A model's only: the forecast's quantiles already allow for its errors",
            ),
            rateHigh: maybeNumbers,
          }),
        )
        .describe('Where the rate may be at each horizon; the price of risk plays no part'),
    })
    .nullable()
    .optional()
    .describe('Model yields, with the symbol taken as the short rate; not market quotes'),
};

export const yields = declareSection({
  order: 120,
  topic: 'Yields',
  fields,
  view,
  notes: {
    ...pricingNotes,
    'no-quantiles': 'There is no forecast, as for a policy rate, or the horizon is beyond five years.',
    'model-quantiles':
      'Under `--price-on` the quantiles take the model as true, and real rates pass them too often.',
    'reversion-assumed': 'The window shows no clear reversion, so long yields rest on an assumption.',
  },
});
