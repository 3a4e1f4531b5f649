import { checkBatch, DAY, type WindowSpec } from '@driftline/core';
import { type OptionsIn, parseOptions, UsageError } from '@driftline/schema';
import { planOf } from './plan.ts';
import { RateWindow } from './rate-window.ts';
import { readFigures } from './read-figures.ts';
import type { Figures } from './record/estimate.ts';
import type { Section } from './section.ts';
import { rateOptions, windowOf } from './settings.ts';

/** The command's options that shape an estimate, and the spacing of the rates. */
export interface SeriesOptions extends Omit<OptionsIn<typeof rateOptions>, 'events'> {
  /** Observations in a year. Default 252. More than 366 is intraday, and is treated for quote noise. */
  stepsPerYear?: number;
}

/**
 * An estimate's figures for one array of evenly spaced rates, as of the last. The window is all of them unless
 * `window` or `halfLife` is given. `sections` takes the place of the built-in ones.
 */
export function estimateRates(
  rates: ArrayLike<number>,
  { stepsPerYear = 252, ...options }: SeriesOptions = {},
  sections?: readonly Section[],
): Figures {
  const rate = Float64Array.from(rates);
  checkBatch([rate]);
  if (rate.length === 0) throw new RangeError('there are no rates to estimate from');
  if (!(stepsPerYear > 0 && stepsPerYear < Infinity)) throw new RangeError(`stepsPerYear is ${stepsPerYear}`);
  const step = (365 * DAY) / stepsPerYear;
  const settings = parseOptions(rateOptions, options);
  if (settings.events) throw new UsageError('an array of rates has no dates for events: use the pipeline');
  const plan = planOf(settings, sections);
  // The window is read once, so it keeps nothing for sections that `only` leaves out.
  plan.summed = [...new Set([...plan.inputs.values()].flat())];
  const spec = inSteps(windowOf(settings) ?? 'all', stepsPerYear);
  const window = new RateWindow(plan, {
    spec,
    step,
    intraday: stepsPerYear > 366,
    blockSize: Infinity,
  });
  // Time starts with the window, so that its blocks of time are those of a fresh run on the same rates.
  const first = spec !== 'all' && 'count' in spec ? Math.max(rate.length - spec.count, 0) : 0;
  rate.forEach((level, index) => window.append([(index - first) * step, level, index]));
  return readFigures(window, { stepsPerYear });
}

/** An array has no dates, so a span of the calendar is its share of a year's steps. */
function inSteps(spec: WindowSpec, stepsPerYear: number): WindowSpec {
  if (spec === 'all' || !('span' in spec)) return spec;
  const years = 'months' in spec.span ? spec.span.months / 12 : spec.span.milliseconds / (365 * DAY);
  return { count: Math.max(Math.round(years * stepsPerYear), 1) };
}
