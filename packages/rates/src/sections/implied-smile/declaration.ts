import * as z from 'zod';
import { basis, pricingNotes } from '../../record/pricing-basis.ts';
import { declareSection, maybeNumbers } from '../../record/declaration.ts';
import { view } from './view.ts';

export const fields = {
  impliedSmile: z
    .strictObject({
      basis,
      expiries: z.array(
        z.strictObject({
          expiry: z.number().describe('In years'),
          forward: z.number().describe('The risk-neutral mean of the rate at expiry'),
          strike: z.array(z.number()),
          vol: maybeNumbers.describe("Normal (Bachelier) vol, in the rate's unit per root year"),
          volLow: maybeNumbers,
          volHigh: maybeNumbers,
        }),
      ),
    })
    .nullable()
    .optional()
    .describe('Model vol by strike, with the symbol taken as the short rate; not market quotes'),
};

export const impliedSmile = declareSection({
  order: 130,
  topic: 'Implied smile',
  fields,
  view,
  notes: pricingNotes,
});
