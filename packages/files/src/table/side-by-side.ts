// Date, rate, date, rate: tables side by side, whose rows need not be for the same day.
import { type Row, textOf } from '../cells/cell.ts';
import { isNumber } from '../cells/numbers.ts';
import { DAY } from '../cells/spans.ts';
import { named } from './names.ts';
import { mostly, sampleColumn, spread } from './sample.ts';
import type { TimeColumn } from './time-column.ts';

/** One of the tables: the columns of its time, and the range of all its columns. */
export interface Span {
  dateColumns: number[];
  from: number;
  /** Past its last column. */
  to: number;
}

/** The tables that lie side by side; none if one date serves all. `dates` are the columns of each time in the rows. */
export function findSpans(names: string[], body: Row[], dates: number[][], continues: boolean): Span[] {
  const all = dates.filter(([date]) => !named('otherTime', names[date])).sort((a, b) => a[0] - b[0]);
  if (all.length < 2) return [];
  const some = spread(body, 60);
  const timeColumns = new Set(dates.flat());
  const holdsRates = (column: number): boolean =>
    !timeColumns.has(column) && mostly(sampleColumn(some, column), isNumber);
  const after = (columns: number[]): number => Math.max(...columns) + 1;
  const datesLast = all.every(([date]) => holdsRates(date - 1)) && !holdsRates(after(all[all.length - 1]));

  const texts = (date: number): string[] => sampleColumn(some, date).map(textOf);
  const shape = (date: number): string | undefined => texts(date)[0]?.replace(/[\p{L}\d]+/gu, 'x');
  // A bond's maturity, in any language, is the same in every row.
  const leading = all.filter(
    (columns) =>
      (datesLast || holdsRates(after(columns))) &&
      (columns.length > 1 || new Set(texts(columns[0])).size > 1),
  );
  const timeIn = (row: Row, columns: number[]): string =>
    columns.map((column) => textOf(row[column])).join('');
  const [first, ...others] = leading;
  const differs = (columns: number[]): boolean =>
    shape(columns[0]) === shape(first[0]) &&
    (continues || body.some((row) => timeIn(row, columns) !== timeIn(row, first)));
  if (!others.some(differs)) return [];

  const edges = [
    0,
    ...(datesLast ? leading.slice(0, -1).map(after) : others.map(([date]) => date)),
    names.length,
  ];
  return leading.map((dateColumns, at) => ({ dateColumns, from: edges[at], to: edges[at + 1] }));
}

/** Whether a date is a few days after another in every row, as a value date is. It may then belong to the same table. */
export function settlesAfter(
  later: TimeColumn | undefined,
  earlier: TimeColumn | undefined,
  body: Row[],
): boolean {
  if (!later || !earlier) return false;
  const [readLater, readEarlier] = [later.reader(), earlier.reader()];
  return spread(body, 60).every((row) => {
    const days = (readLater(later.cellOf(row)) - readEarlier(earlier.cellOf(row))) / DAY;
    return days >= 1 && days <= 7;
  });
}
