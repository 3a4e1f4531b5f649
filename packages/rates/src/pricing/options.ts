import { DAY } from '@driftline/core';
import { listOf, numeric, option, parseDuration, parsedBy } from '@driftline/schema';
import * as z from 'zod';
import { modelNames } from '../models/catalogue.ts';

const MOST_ITEMS = 60;

/** A plain number of years, or a span such as `3mo`. */
function parseYears(text: string): number | undefined {
  const span = parseDuration(text) ?? { months: 12 * Number(text) };
  const years = 'months' in span ? span.months / 12 : span.milliseconds / (365 * DAY);
  return years >= 1 / 365 && years <= 100 ? years : undefined;
}

function ascending(item: z.ZodType<number>): z.ZodType<number[], string | number | (string | number)[]> {
  return listOf(item)
    .refine(({ length }) => length > 0 && length <= MOST_ITEMS, `expected 1 to ${MOST_ITEMS} values`)
    .transform((values) => [...new Set(values)].sort((a, b) => a - b));
}

const spans = ascending(parsedBy(parseYears, 'expected spans from 1d to 100y, such as 3mo,1y,10y'));

export const pricingOptions = {
  priceOn: option(z.enum(['stationary', 'curves', ...modelNames]).optional(), {
    value: 'stationary|curves|MODEL',
    help: 'the dynamics to price (default: stationary, or curves if --drift is pinned)',
  }),
  riskPrice: option(numeric(z.number().min(-10).max(10)).default(0), {
    value: 'LAMBDA',
    help: 'the market price of risk, per root year; a negative one raises yields',
  }),
  maturities: option(spans.prefault('1mo,3mo,6mo,1y,2y,3y,5y,7y,10y,20y,30y'), {
    value: 'LIST',
    help: 'the maturities of the zero-coupon curve',
  }),
  horizons: option(spans.prefault('1mo,3mo,1y'), {
    value: 'LIST',
    help: "the horizons of the rate's quantiles",
  }),
  quantiles: option(
    ascending(numeric(z.number().min(1e-4).max(0.9999))).prefault('0.05,0.25,0.5,0.75,0.95'),
    {
      value: 'LIST',
      help: 'their probabilities, between 0 and 1',
    },
  ),
  expiries: option(spans.prefault('1mo,3mo,1y'), {
    value: 'LIST',
    help: 'the expiries of the implied smile',
  }),
  strikes: option(ascending(numeric(z.number().min(-1e15).max(1e15))).optional(), {
    value: 'LIST',
    help: "its strikes, in the rate's unit (default: nine within two standard deviations of the forward)",
  }),
};
