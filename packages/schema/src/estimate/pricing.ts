import * as z from 'zod';
import { maybeNumber } from './figure.ts';

const numbers = z.array(z.number());
const points = z.array(maybeNumber);

const basis = z
  .strictObject({
    dynamics: z.string().describe('stationary, curves, or the name of a fitted model'),
    alpha: z.number().optional().describe('stationary: the level that the drift reverts to'),
    beta: z.number().optional().describe('stationary: its speed, per year'),
    riskPrice: z.number().describe('The market price of risk, per root year'),
  })
  .describe('The drift and vol that were priced');

/** What the fitted dynamics imply, with the symbol taken as the short rate. Low and High are 95% bands. */
export const pricingFields = {
  yields: z
    .strictObject({
      basis,
      maturity: numbers.describe('In years'),
      yield: numbers.describe("Zero-coupon, continuously compounded, in the rate's unit"),
      yieldLow: points,
      yieldHigh: points,
      quantiles: z
        .array(
          z.strictObject({
            horizon: z.number().describe('In years'),
            probability: numbers,
            rate: numbers,
            rateLow: points,
            rateHigh: points,
          }),
        )
        .describe('Where the rate may be at each horizon; the price of risk plays no part'),
    })
    .nullable()
    .optional()
    .describe('Model yields, with the symbol taken as the short rate; not market quotes'),
  impliedSmile: z
    .strictObject({
      basis,
      expiries: z.array(
        z.strictObject({
          expiry: z.number().describe('In years'),
          forward: z.number().describe('The risk-neutral mean of the rate at expiry'),
          strike: numbers,
          vol: points.describe("Normal (Bachelier) vol, in the rate's unit per root year"),
          volLow: points,
          volHigh: points,
        }),
      ),
    })
    .nullable()
    .optional()
    .describe('Model vol by strike, with the symbol taken as the short rate; not market quotes'),
};
