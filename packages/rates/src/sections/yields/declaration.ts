import * as z from 'zod';
import { basis, pricingNotes } from '../../record/pricing-basis.ts';
import { declareSection, maybeNumbers } from '../../record/declaration.ts';
import { view } from './view.ts';

export const fields = {
  yields: z
    .strictObject({
      basis,
      maturity: z.array(z.number()).describe('In years'),
      yield: z.array(z.number()).describe("Zero-coupon, continuously compounded, in the rate's unit"),
      yieldLow: maybeNumbers,
      yieldHigh: maybeNumbers,
      quantiles: z
        .array(
          z.strictObject({
            horizon: z.number().describe('In years'),
            probability: z.array(z.number()),
            rate: z.array(z.number()),
            rateLow: maybeNumbers,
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
  fields,
  view,
  notes: {
    ...pricingNotes,
    'reversion-assumed': 'The window shows no clear reversion, so long yields rest on an assumption.',
  },
});
