import { checkBatch, DAY } from '@driftline/core';
import { type OptionsIn, parseOptions } from '@driftline/schema';
import { checkSettings } from './check-settings.ts';
import type { Section } from './section.ts';
import { rateOptions } from './settings.ts';
import { type Figures, Summariser } from './summariser.ts';

export interface SeriesOptions extends OptionsIn<typeof rateOptions> {
  /** Observations in a year. Default 252. More than 366 is intraday, and is treated for quote noise. */
  stepsPerYear?: number;
}

/** Every section's figures for one array of evenly spaced rates, with no ticks, clock or window in between. */
export function estimateRates(
  rates: ArrayLike<number>,
  { stepsPerYear = 252, ...options }: SeriesOptions = {},
  sections?: Section[],
): Figures {
  const rate = Float64Array.from(rates);
  checkBatch([rate]);
  if (rate.length === 0) throw new RangeError('there are no rates to estimate from');
  if (!(stepsPerYear > 0 && stepsPerYear < Infinity)) throw new RangeError(`stepsPerYear is ${stepsPerYear}`);
  const step = (365 * DAY) / stepsPerYear;
  const settings = parseOptions(rateOptions, options);
  checkSettings(settings);
  const summariser = new Summariser({ settings, step, intraday: stepsPerYear > 366 }, [], sections);
  const columns = [rate.map((_, index) => index * step), rate, rate.map((_, index) => index)];
  const sums = summariser.create();
  summariser.add(sums, columns, 0);
  const recent = summariser.pathOf(columns.map((column) => column.subarray(-summariser.keeps)));
  return summariser.read(sums, { stepsPerYear, observations: rate.length, recent });
}
