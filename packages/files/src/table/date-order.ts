import { quote, UsageError } from '@driftline/schema';
import { type DateOrder, DateReader, FIRST_SHORT_YEAR, SHORT_NAMED, UNORDERED } from '../cells/dates.ts';
import { datePart } from '../cells/times.ts';
import { AS_ISO_DATES, NeedsOption } from '../needs-option.ts';

const ORDERS = ['dmy', 'mdy', 'ymd'] as const;

export function needsOrder(date: string): boolean {
  return UNORDERED.test(date) || SHORT_NAMED.test(date);
}

/** Works out, from a whole column, whether dates such as 01/02/03 put the day, the month or the year first. */
export class DateOrderVote {
  private readonly readings = ORDERS.map((order) => ({
    order,
    reader: new DateReader(order),
    valid: 0,
    previous: NaN,
    rises: 0,
    falls: 0,
  }));
  private example = '';
  private last = '';

  add(text: string): void {
    const date = datePart(text);
    if (date === this.last || !needsOrder(date)) return;
    this.last = date;
    this.example ||= date;
    for (const reading of this.readings) {
      const time = reading.reader.read(date);
      if (Number.isNaN(time)) continue;
      reading.valid++;
      if (time > reading.previous) reading.rises++;
      if (time < reading.previous) reading.falls++;
      reading.previous = time;
    }
  }

  /** The orders that are still possible; none if the column needs none. */
  possible(): DateOrder[] {
    if (!this.example) return [];
    const [dayFirst, monthFirst, yearFirst] = this.readings;
    const turns = ({ rises, falls }: typeof dayFirst): number => Math.min(rises, falls);
    // Beside a month's name the day comes first, unless only the other reading fits or keeps the dates in order.
    if (SHORT_NAMED.test(this.example)) {
      const steadier = yearFirst.valid >= dayFirst.valid && 4 * turns(yearFirst) < turns(dayFirst);
      return steadier || yearFirst.valid > 2 * dayFirst.valid ? ['ymd'] : [];
    }
    // A slip such as 31/02/24 is valid only with the year first, which must not decide the column.
    const outdone = [dayFirst, monthFirst].some(
      (other) => other.valid >= 0.9 * yearFirst.valid && 4 * turns(other) < turns(yearFirst),
    );
    const readings = outdone ? [dayFirst, monthFirst] : this.readings;
    const most = Math.max(...readings.map(({ valid }) => valid));
    let left = readings.filter(({ valid }) => valid === most);
    // Nobody writes 12.31.2024.
    if (this.example.includes('.') && left.includes(dayFirst))
      left = left.filter((one) => one !== monthFirst);
    // Most dd/mm/yy dates are valid as yy/mm/dd too, but the wrong reading keeps turning back.
    if (left.includes(yearFirst)) {
      const fewest = Math.min(...left.map(turns));
      const steady = left.filter((reading) => turns(reading) <= 4 * fewest);
      left = steady.includes(yearFirst) ? steady : left.filter((one) => one !== yearFirst);
    }
    return left.map(({ order }) => order);
  }

  /** The one possible order, or undefined if no date needs one. */
  result(): DateOrder | undefined {
    const orders = this.possible();
    if (orders.length < 2) return orders[0];
    throw new NeedsOption(`dates such as ${quote(this.example)} are ambiguous throughout`, {
      option: `give --date-order ${orders.join(' or ')}`,
      rewrite: `nothing tells the day from the month, so ${AS_ISO_DATES}`,
    });
  }
}

/** Whether a date is valid only with its day and month the other way round. */
export function contradicts(order: DateOrder, text: string): boolean {
  const isValid = (reading: DateOrder): boolean =>
    !Number.isNaN(new DateReader(reading).read(datePart(text)));
  return order !== 'ymd' && !isValid(order) && isValid(order === 'dmy' ? 'mdy' : 'dmy');
}

/** The year from which a column's two-digit years count: early enough that a run through 49 and 50 is in the 1900s. */
export function firstShortYear(texts: string[], order: DateOrder | undefined): number {
  const dates = new DateReader(order);
  for (const text of texts) dates.read(datePart(text));
  const { shortYears } = dates;
  if (shortYears.size === 100) throw new UsageError('its two-digit years span a century; write them in full');
  let first = FIRST_SHORT_YEAR;
  while (shortYears.has(first % 100) && shortYears.has((first - 1) % 100)) first--;
  return first;
}
