import * as z from 'zod';
import { maybeFigure, maybeNumber } from './figure.ts';

/** The level, its drift and its vol over the whole window. */
export const dynamicsFields = {
  level: z.strictObject({
    last: z.number(),
    mean: z.number(),
    median: z.number(),
    min: z.number(),
    max: z.number(),
    sd: maybeNumber,
    skewness: maybeNumber,
    excessKurtosis: maybeNumber,
  }),
  drift: z.strictObject({
    alpha: maybeFigure.describe('The level that the rate reverts to'),
    beta: maybeFigure.describe('The speed of reversion, per year: median-unbiased, and never negative'),
    halfLife: maybeFigure.describe('ln 2 / beta, in years'),
    meanReverting: z
      .boolean()
      .describe("Whether there is evidence of reversion, at 5%: beta's interval excludes zero"),
    ols: z.strictObject({ alpha: z.number(), beta: z.number() }).nullable().describe('The plain AR(1) fit'),
  }),
  vol: maybeFigure.describe('Normal vol, per root year; less quote noise if intraday'),
  volWithClosures: maybeFigure.optional().describe('Intraday only: vol with the moves across closures added'),
  volByHorizon: z.array(z.strictObject({ steps: z.int(), vol: maybeNumber })),
};
