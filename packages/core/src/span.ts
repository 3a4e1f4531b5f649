/** A minute, in milliseconds. */
export const MINUTE = 60_000;
/** An hour, in milliseconds. */
export const HOUR = 60 * MINUTE;
/** A day, in milliseconds. */
export const DAY = 24 * HOUR;
const WEEK = 7 * DAY;
const FIRST_MONDAY = 4 * DAY;

/** A length of time: fixed, or a number of calendar months. */
export type Span = { milliseconds: number } | { months: number };

/** A span's length in milliseconds, counting a month as a twelfth of 365.25 days. */
export function lengthOf(span: Span): number {
  return 'months' in span ? (span.months * 365.25 * DAY) / 12 : span.milliseconds;
}

/** `time` less `span` on the UTC calendar. A day that the earlier month lacks becomes its last. */
export function subtractSpan(time: number, span: Span): number {
  if ('milliseconds' in span) return time - span.milliseconds;
  const date = new Date(time);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() - span.months);
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return date.getTime();
}

/** The number of the period that holds `time`. Periods lie on UTC boundaries; weeks start on Monday. */
export function periodOf(time: number, span: Span): number {
  if ('months' in span) {
    const date = new Date(time);
    return Math.floor((date.getUTCFullYear() * 12 + date.getUTCMonth()) / span.months);
  }
  return Math.floor((span.milliseconds % WEEK === 0 ? time - FIRST_MONDAY : time) / span.milliseconds);
}
