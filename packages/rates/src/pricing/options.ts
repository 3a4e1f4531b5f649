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

export function ascending(
  item: z.ZodType<number>,
): z.ZodType<number[], string | number | (string | number)[]> {
  return listOf(item)
    .refine(({ length }) => length > 0 && length <= MOST_ITEMS, `expected 1 to ${MOST_ITEMS} values`)
    .transform((values) => [...new Set(values)].sort((a, b) => a - b));
}

export const spans = ascending(parsedBy(parseYears, 'expected spans from 1d to 100y, such as 3mo,1y,10y'));

/** The options of every section that prices. */
export const pricingOptions = {
  priceOn: option(z.enum(['stationary', 'curves', ...modelNames]).optional(), {
    value: 'stationary|curves|MODEL',
    help: 'the dynamics to price (default: stationary, or curves if --drift is pinned)',
  }),
  riskPrice: option(numeric(z.number().min(-10).max(10)).default(0), {
    value: 'LAMBDA',
    help: 'the market price of risk, per root year; a negative one raises yields',
  }),
};
