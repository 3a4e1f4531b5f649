import { quote, UsageError } from '@driftline/schema';
import { type DateOrder, DateReader, UNORDERED } from '../cells/dates.ts';
import { datePart } from '../cells/times.ts';

const ORDERS = ['dmy', 'mdy', 'ymd'] as const;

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
    if (date === this.last || !UNORDERED.test(date)) return;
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

  /** The orders that are still possible; none if the column has no such dates. */
  possible(): DateOrder[] {
    if (!this.example) return [];
    const [dayFirst, monthFirst, yearFirst] = this.readings;
    const turns = ({ rises, falls }: typeof dayFirst): number => Math.min(rises, falls);
    const most = Math.max(...this.readings.map(({ valid }) => valid));
    let left = this.readings.filter(({ valid }) => valid === most);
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
    throw new UsageError(
      `dates such as ${quote(this.example)} are ambiguous throughout; give --date-order ${orders.join(' or ')}`,
    );
  }
}

/** Whether a date is valid only with its day and month the other way round. */
export function contradicts(order: DateOrder, text: string): boolean {
  const isValid = (reading: DateOrder): boolean =>
    !Number.isNaN(new DateReader(reading).read(datePart(text)));
  return order !== 'ymd' && !isValid(order) && isValid(order === 'dmy' ? 'mdy' : 'dmy');
}
