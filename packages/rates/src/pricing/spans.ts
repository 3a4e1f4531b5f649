import { DAY } from '@driftline/core';
import { parseDuration } from '@driftline/schema';
import type { Context } from '../section.ts';

/** Years, or trading days, whose length in years depends on the symbol. */
export type Tenor = number | { days: number };

type Pace = Pick<Context, 'step' | 'intraday' | 'stepsPerYear'>;

const [BUSINESS_DAYS, CALENDAR_DAYS] = [252, 365];

/** A plain number of years, or a span such as `3mo` or `10d`, from a day to 100 years. */
export function parseTenor(text: string): Tenor | undefined {
  const span = parseDuration(text) ?? { months: 12 * Number(text) };
  const years = 'months' in span ? span.months / 12 : span.milliseconds / (CALENDAR_DAYS * DAY);
  if (!(years >= 1 / CALENDAR_DAYS && years <= 100)) return undefined;
  return text.endsWith('d') ? { days: Number.parseFloat(text) } : years;
}

/** The symbol's trading days in a year. One that is fixed weekly or less often has only the calendar's. */
export function daysPerYear({ step, intraday, stepsPerYear }: Pace): number {
  // Open time beyond that of the weekdays can only be at weekends.
  if (intraday) return Math.min(Math.max((stepsPerYear * step) / DAY, BUSINESS_DAYS), CALENDAR_DAYS);
  return step < 2 * DAY ? stepsPerYear : CALENDAR_DAYS;
}

/** A tenor in years, for a symbol that trades on that many `days` of one. */
export function nominalYears(tenor: Tenor, days = BUSINESS_DAYS): number {
  return typeof tenor === 'number' ? tenor : tenor.days / days;
}

/** Tenors in the symbol's years, ascending and distinct. */
export function yearsOf(tenors: readonly Tenor[], pace: Pace): number[] {
  return [...new Set(tenors.map((tenor) => nominalYears(tenor, daysPerYear(pace))))].sort((a, b) => a - b);
}
