import { spanMeasure } from './measures.ts';
import { formatCount } from './numbers.ts';

/** `1d`, `2w`, `3m` or `10y`. */
export function formatTenor(years: number): string {
  const days = Number((365 * years).toPrecision(2));
  if (days < 30) return days > 0 && days % 7 === 0 ? `${days / 7}w` : `${days}d`;
  return years < 1 ? `${Number((12 * years).toPrecision(2))}m` : `${Number(years.toFixed(2))}y`;
}

/** A time in UTC, followed by `zone`; at midnight, the date alone. */
export function formatMoment(time: number | string, zone = ''): string {
  const [date, clock] = new Date(time).toISOString().split('T');
  return clock === '00:00:00.000Z' ? date : `${date} ${clock.slice(0, 8)}${zone}`;
}

/** `1,440 observations, 252 a year`, and how they are weighted if they have a half-life, in years. */
export function formatSample(observations: number, perYear: number, halfLife?: number): string {
  const sample = `${formatCount(observations)} observation${observations === 1 ? '' : 's'}, ${formatCount(perYear)} a year`;
  return halfLife === undefined ? sample : `${sample}, weighted with a half-life of ${formatSpan(halfLife)}`;
}

/** `1 year`, or `36.5 days`. */
export function formatSpan(years: number): string {
  const { factor, unit } = spanMeasure(years);
  const count = Number((years * factor).toPrecision(3));
  return `${count} ${count === 1 ? unit.slice(0, -1) : unit}`;
}

/** The steps that have a name, by the least and the most of them in a year. */
const NAMED_STEPS = [
  ['hour', 8700, 8800],
  ['day', 230, 370],
  ['week', 50, 54],
  ['month', 11.5, 12.5],
  ['quarter', 3.9, 4.1],
] as const;

/** `day` for daily data; `step` where the pace has no plain name. */
export const stepName = (perYear: number): string =>
  NAMED_STEPS.find(([, least, most]) => perYear >= least && perYear <= most)?.[0] ?? 'step';

/** `1 day`, or `10 steps`. */
export const formatSteps = (steps: number, perYear: number): string =>
  `${formatCount(steps)} ${stepName(perYear)}${steps === 1 ? '' : 's'}`;

/** With a capital first letter, if that is a Latin one: β stays β. */
export const capitalised = (text: string): string => text.replace(/^[a-z]/, (first) => first.toUpperCase());
