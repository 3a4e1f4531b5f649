// Tables that list each revision of a value with the date on which it was published.
import { type Row, textOf } from '../cells/cell.ts';
import { anyNumber, isNumber } from '../cells/numbers.ts';
import { DAY } from '../cells/spans.ts';
import { named } from './names.ts';
import { mostly, sampleColumn, spread } from './sample.ts';
import type { TimeColumn } from './time-column.ts';

/** How long after its date a value may first be published. A maturity lies further ahead. */
const LONGEST_DELAY = 45 * DAY;

/** A column that may say when each row was published, or which revision it is. */
export type Stamp = Pick<TimeColumn, 'columns' | 'cellOf' | 'reader'>;

/**
 * The observation's time and its stamp, given the time that was `chosen` and the table's other dates.
 * A stamp is called so, or else is never before the row's date and ends soon after the last one.
 */
export function findStamp(
  names: string[],
  body: Row[],
  chosen: TimeColumn,
  others: TimeColumn[],
): { time: TimeColumn; stamp?: Stamp } {
  const isCalled = (column: number): boolean => named('vintage', names[column]);
  const called = others.find(({ columns }) => isCalled(columns[0]));
  if (called) return { time: chosen, stamp: called };

  for (const other of others) {
    if (publishes(other, chosen, body)) return { time: chosen, stamp: other };
    // With revisions there can be more stamps than dates, so that the stamp is taken for the time.
    const distinct = (time: Stamp): number => new Set(body.map((row) => textOf(time.cellOf(row)))).size;
    if (
      publishes(chosen, other, body) &&
      3 * distinct(other) > distinct(chosen) &&
      revises(body, other.cellOf, chosen)
    )
      return { time: other, stamp: chosen };
  }

  const column = names.findIndex(
    (_, at) =>
      isCalled(at) &&
      !chosen.columns.includes(at) &&
      mostly(sampleColumn(body, at), (cell) => isNumber(cell) && Number.isInteger(anyNumber(cell))),
  );
  const numbered: Stamp = { columns: [column], cellOf: (row) => row[column], reader: () => anyNumber };
  return { time: chosen, stamp: column < 0 ? undefined : numbered };
}

function publishes(stamp: Stamp, time: Stamp, body: Row[]): boolean {
  const [readStamp, readTime] = [stamp.reader(), time.reader()];
  const rows = spread(body, 60)
    .map((row) => [readTime(time.cellOf(row)), readStamp(stamp.cellOf(row))])
    .filter(([date, stamped]) => !Number.isNaN(date + stamped));
  const last = Math.max(...rows.map(([date]) => date));
  return (
    rows.every(([date, stamped]) => date % DAY === 0 && stamped >= date && stamped <= last + LONGEST_DELAY) &&
    rows.some(([date, stamped]) => stamped >= date + DAY)
  );
}

/** Whether some rows share a key and differ in their stamp. */
export function revises(body: Row[], keyOf: TimeColumn['cellOf'], stamp: Stamp): boolean {
  const stamps = new Map<string, string>();
  return body.some((row) => {
    const [key, own] = [textOf(keyOf(row)), textOf(stamp.cellOf(row))];
    const earlier = stamps.get(key) ?? own;
    stamps.set(key, own);
    return key !== '' && earlier !== own;
  });
}
