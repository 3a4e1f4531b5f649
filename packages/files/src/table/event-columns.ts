import { UsageError } from '@driftline/schema';
import { type Cell, nameOf, type Row, textOf } from '../cells/cell.ts';
import { isTime } from '../cells/times.ts';
import { joiner } from './date-columns.ts';
import { listNames, named, wordsOf } from './names.ts';

/** Where a table of events keeps what. A column that it lacks is -1. */
export interface EventColumns {
  count: number;
  kind: number;
  symbol: number;
  /** A row's time as one cell. */
  timeOf: (row: Row) => Cell;
  /** Files that were joined end to end repeat their header. */
  isHeader: (row: Row) => boolean;
}

/** The columns that `row` names, if it is the header: one cell says `kind`, and another `date` or `time`. */
export function findEventColumns(row: Row): EventColumns | undefined {
  const names = row.map(nameOf);
  const words = names.map(wordsOf);
  const where = (test: (name: string) => boolean): number[] =>
    words.flatMap((name, column) => (test(name) ? column : []));
  if (!words.some((name) => named('eventKind', name)) || !words.some((name) => named('time', name)))
    return undefined;

  /** The column of that very name, or else the only one whose name means the same. */
  function find(name: string, isLike: (name: string) => boolean): number {
    const exact = where((each) => each === name);
    const found = exact.length > 0 ? exact : where(isLike);
    if (found.length < 2) return found[0] ?? -1;
    const rivals = found.map((column) => names[column]);
    throw new UsageError(
      `${listNames(rivals, 8)} could each be the ${name}; name just one of them "${name}"`,
    );
  }

  const isClock = (name: string): boolean => /^time(?: utc| gmt)?$/.test(name);
  const time = find('time', isClock);
  const date = find('date', (name) => named('time', name) && !isClock(name));
  const joined = joiner(
    [date, time].filter((column) => column >= 0),
    names,
  );
  return {
    count: names.length,
    kind: find('kind', (name) => named('eventKind', name)),
    symbol: find('symbol', (name) => named('eventSymbol', name)),
    // With both columns, a row may fill either, or give its day in one and its clock time in the other.
    timeOf(row) {
      const [day, clock] = [textOf(row[date]), textOf(row[time])];
      if (clock === '') return row[date] ?? '';
      return day === '' || isTime(clock) ? row[time] : joined(row);
    },
    isHeader: (row) => words.every((name, column) => wordsOf(textOf(row[column])) === name),
  };
}
