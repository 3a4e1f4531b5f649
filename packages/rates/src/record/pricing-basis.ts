import * as z from 'zod';

export const basis = z
  .strictObject({
    dynamics: z.string().describe('stationary, curves, or the name of a fitted model'),
    alpha: z.number().optional().describe('stationary: the level that the drift reverts to'),
    beta: z.number().optional().describe('stationary: its speed, per year'),
    riskPrice: z.number().describe('The market price of risk, per root year'),
  })
  .describe('The drift and vol that were priced');

/** The notes of every section that prices. */
export const pricingNotes = {
  'short-rate': 'The figures treat the symbol as the short rate. They are not market quotes.',
  'not-priced': 'The window gives no dynamics to price. The message says why.',
};
