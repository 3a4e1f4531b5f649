import { listOf, numeric, option, parsedBy } from '@driftline/schema';
import * as z from 'zod';
import { modelNames } from '../models/catalogue.ts';
import { nominalYears, parseTenor } from './spans.ts';

const MOST_ITEMS = 60;

type Listed<Item> = z.ZodType<Item[], string | number | (string | number)[]>;

function someOf<Item>(item: z.ZodType<Item>): Listed<Item> {
  return listOf(item).refine(
    ({ length }) => length > 0 && length <= MOST_ITEMS,
    `expected 1 to ${MOST_ITEMS} values`,
  );
}

export function ascending(item: z.ZodType<number>): Listed<number> {
  return someOf(item).transform((values) => [...new Set(values)].sort((a, b) => a - b));
}

/** `yearsOf` puts them in a symbol's years. They are sorted here too, so that `config` does not depend on their order. */
export const spans = someOf(
  parsedBy(parseTenor, 'expected spans from 1d to 100y, such as 3mo,1y,10y'),
).transform((tenors) => tenors.toSorted((a, b) => nominalYears(a) - nominalYears(b)));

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
