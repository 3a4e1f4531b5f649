import { type DateOrder, DateReader } from './dates.ts';

/** Turns a time on a local clock, counted as if it were UTC, into epoch milliseconds. */
export type ToUtc = (wallTime: number) => number;

/** Its groups: date, hours, minutes and seconds, a.m. or p.m., zone, and an offset's sign, hours and minutes. */
const CLOCK =
  /^(.*?\S)(?:T|[ ,_:]+|\s-\s|(?<=^\d{8})-)(\d\d?):(\d\d(?::\d\d(?:[.,]\d+)?)?)(?:\s?([ap])\.?m\.?)?\s?([a-z]{1,4})?\s?(?:([-+])(\d\d?):?(\d\d)?)?$/i;
/** Its groups: date, hours, minutes, seconds, and their fraction where no point comes before it. */
const COMPACT =
  /^(\d{8}|\d{4}-\d\d-\d\d(?=[T _]))[T _-]?(\d\d)(\d\d)(?:(\d\d)(\d{3}|(?<=\D\d{6})\d{6,9})?)?(?=$|[.Z+-])/;
const UTC = /^(?:z|utc|gmt)$/i;
const LONGEST = 64;

/** The date part of a time, or the whole text if it has no clock. */
export function datePart(text: string): string {
  return (text.length <= LONGEST && CLOCK.exec(text)?.[1]) || text;
}

/** The abbreviation that ends a time, such as EST, if nothing else gives its offset. Many name several zones. */
export function zoneAbbreviation(text: string): string | undefined {
  const [zone, sign] = (text.length <= LONGEST && CLOCK.exec(text)?.slice(5)) || [];
  return zone && !sign && !UTC.test(zone) ? zone : undefined;
}

/** Reads a column of dates, each with or without a clock time and an offset, from top to bottom. */
export class TimeReader {
  private readonly dates: DateReader;

  // Ticks of one hour differ only in their minutes and seconds, so the text around those is read once.
  private before = '\n';
  private after = '';
  private hourStart = NaN;
  private local = false;

  constructor(
    order?: DateOrder,
    private readonly toUtc?: ToUtc,
    firstYear?: number,
  ) {
    this.dates = new DateReader(order, firstYear);
  }

  /** Epoch milliseconds, or NaN. A date alone is at 00:00 UTC in any zone. Allocates nothing within an hour. */
  read(text: string): number {
    const { before, after } = this;
    // startsWith and endsWith would take a sixth of the time to read a long file.
    if (text.indexOf(before) === 0 && text.includes(after, text.length - after.length)) {
      const time = this.hourStart + readMinutes(text, before.length, text.length - after.length);
      if (!Number.isNaN(time)) return this.local && this.toUtc ? this.toUtc(time) : time;
    }
    return text.length > LONGEST ? NaN : this.readWhole(text.trim());
  }

  private readWhole(written: string): number {
    if (written.length < 11) return this.dates.read(written);
    const text = written.includes(':') ? written : written.replace(COMPACT, withColons);
    const match = CLOCK.exec(text);
    if (!match) return this.dates.read(text);

    const [, date, hours, rest, half, zone, sign, offsetHours = '0', offsetMinutes = '0'] = match;
    if (Number(hours) > (half ? 12 : 23) || Number(offsetHours) > 14) return NaN;
    const local = !sign && !UTC.test(zone ?? '');
    if (local && zone && !this.toUtc) return NaN;
    const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
    const offset = (sign === '-' ? -1 : 1) * (60 * Number(offsetHours) + Number(offsetMinutes));

    const start = text.indexOf(':', date.length + 1) + 1;
    const end = start + rest.length;
    this.before = text.slice(0, start);
    this.after = text.slice(end);
    this.hourStart = this.dates.read(date) + (60 * hour - offset) * 60_000;
    this.local = local;
    const time = this.hourStart + readMinutes(text, start, end);
    return local && this.toUtc && !Number.isNaN(time) ? this.toUtc(time) : time;
  }
}

function withColons(
  _: string,
  date: string,
  hours: string,
  minutes: string,
  seconds = '00',
  fraction?: string,
): string {
  return `${date} ${hours}:${minutes}:${seconds}${fraction ? `.${fraction}` : ''}`;
}

/** Whole milliseconds in `mm`, `mm:ss` or `mm:ss.fff…` between two positions, or NaN. */
function readMinutes(text: string, start: number, end: number): number {
  let total = 60_000 * belowSixty(text, start);
  if (end === start + 2) return total;
  if (end < start + 5 || text.charCodeAt(start + 2) !== 58) return NaN;
  total += 1000 * belowSixty(text, start + 3);
  if (end === start + 5) return total;
  const mark = text.charCodeAt(start + 5);
  if (mark !== 46 && mark !== 44) return NaN;
  for (let at = start + 6, worth = 100; at < end; at++, worth = (worth / 10) | 0) {
    const digit = text.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) return NaN;
    total += digit * worth;
  }
  return total;
}

function belowSixty(text: string, at: number): number {
  const tens = text.charCodeAt(at) - 48;
  const ones = text.charCodeAt(at + 1) - 48;
  return tens >= 0 && tens < 6 && ones >= 0 && ones <= 9 ? 10 * tens + ones : NaN;
}

/** Whether text is a date or a time in any order and zone. */
export function isTime(text: string): boolean {
  if (text.length < 6) return false;
  return (['dmy', 'mdy', 'ymd'] as const).some(
    (order) => !Number.isNaN(new TimeReader(order, (time) => time).read(text)),
  );
}
