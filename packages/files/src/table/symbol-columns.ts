import { quote, UsageError } from '@driftline/schema';
import { type Cell, nameOf, type Row, textOf } from '../cells/cell.ts';
import { isNumber } from '../cells/numbers.ts';
import { DAY } from '../cells/spans.ts';
import { isTime } from '../cells/times.ts';
import { named, requireColumn } from './names.ts';
import { best, mostly, sampleColumn, spread } from './sample.ts';
import type { TimeColumn } from './time-column.ts';

/**
 * The columns that name each row's series in a long table; none in a wide one. A column counts if it is called
 * "symbol" or the like, or if it tells apart the rows that share a time.
 */
export function findSymbolColumns(
  names: string[],
  body: Row[],
  time: Pick<TimeColumn, 'columns' | 'cellOf'>,
  given: string | undefined,
): number[] {
  if (given !== undefined) return given === 'none' ? [] : [requireColumn(names, given, '--symbol-column')];

  const some = spread(body, 60);
  const candidates = names.flatMap((name, column) => {
    const cells = sampleColumn(some, column);
    if (time.columns.includes(column) || cells.length * 2 <= some.length) return [];
    if (named('symbol', name)) return [column];
    const isLabel = !mostly(cells, (cell) => isNumber(cell) || isTime(textOf(cell)));
    const fewWords = name.length < 20 && new Set(cells.map(textOf)).size * 2 <= cells.length;
    return (isLabel && !named('notRate', name) && !named('quantity', name)) ||
      (fewWords && named('qualifier', name))
      ? [column]
      : [];
  });
  if (candidates.length === 0) return [];

  const repeats = (columns: number[]): number =>
    body.length -
    new Set(
      body.map((row) => [time.cellOf(row), ...columns.map((column) => row[column])].map(textOf).join('\n')),
    ).size;
  // People know a series by its ticker, not by the exchange's number for it.
  const isNumbered = (column: number): number => Number(mostly(sampleColumn(some, column), isNumber));
  const called = candidates.filter((column) => named('symbol', names[column]));
  const chosen = called.sort((a, b) => isNumbered(a) - isNumbered(b)).slice(0, 1);
  let others = candidates.filter((column) => !chosen.includes(column)).slice(0, 16);
  if (others.length === 0) return chosen;

  // Ticks share times by chance, and a side or a venue parts some of those. Symbols part nearly all.
  let left = repeats(chosen);
  const unexplained = repeats([...chosen, ...others]);
  if (left < body.length / 10 || unexplained > left / 10) return chosen;
  while (left - unexplained > body.length / 100) {
    const next = best(others, (column) => [-repeats([...chosen, column]), named('qualifier', names[column])]);
    if (next === undefined) break;
    chosen.push(next);
    others = others.filter((column) => column !== next);
    left = repeats(chosen);
  }
  return chosen.sort((a, b) => a - b);
}

/** A row's symbol as it is written; empty in a wide table. */
export function symbolCell(row: Row, columns: number[]): Cell {
  if (columns.length > 1) return columns.map((column) => textOf(row[column])).join(' ');
  return columns.length > 0 ? (row[columns[0]] ?? '') : '';
}

/** The usual spelling of each symbol that is also typed otherwise, as sofr or SOFR. Two that share a day are two symbols. */
export function usualSpellings(body: Row[], columns: number[], time: TimeColumn): Map<string, string> {
  if (columns.length === 0) return new Map();
  const groups = new Map<string, Set<string>>();
  for (const cell of new Set(body.map((row) => symbolCell(row, columns)))) {
    const folded = nameOf(cell).normalize('NFKC').toLowerCase().replace(/\.$/, '');
    groups.set(folded, (groups.get(folded) ?? new Set<string>()).add(nameOf(cell)));
  }
  const varied = [...groups.values()].filter(({ size }) => size > 1).map((group) => [...group]);
  const usual = new Map<string, string>();
  if (varied.length === 0) return usual;

  const days = new Map(varied.flat().map((name) => [name, new Set<number>()]));
  const read = time.reader();
  for (const row of body)
    days.get(nameOf(symbolCell(row, columns)))?.add(Math.floor(read(time.cellOf(row)) / DAY));
  const daysOf = (name: string): number[] => [...(days.get(name) ?? [])];
  for (const names of varied) {
    const all = names.flatMap(daysOf);
    if (new Set(all).size < all.length) continue;
    const commonest = best(names, (name) => [daysOf(name).length]) ?? '';
    for (const name of names) usual.set(name, commonest);
  }
  return usual;
}

/** Letters that cannot be decoded all become U+FFFD. That does no harm, unless it makes two symbols one. */
export function refuseMergedSymbols(body: Row[], columns: number[], time: TimeColumn): void {
  if (columns.length === 0) return;
  const garbled = body.filter((row) => String(symbolCell(row, columns)).includes('\ufffd'));
  const keys = new Set(
    garbled.map((row) => [time.cellOf(row), symbolCell(row, columns)].map(textOf).join('\n')),
  );
  if (garbled.length - keys.size <= garbled.length / 10) return;
  throw new UsageError(
    `symbols such as ${quote(nameOf(symbolCell(garbled[0], columns)))} cannot be told apart; give --encoding, such as windows-1252 or shift_jis`,
  );
}

/** Many different rows for each date are several series. Read as one, each row would correct the one before. */
export function refuseSharedDates(body: Row[], time: TimeColumn): void {
  const rows = [...new Map(body.slice(0, 300).map((row) => [row.map(textOf).join(), row])).values()];
  const dates = [...new Set(rows.map((row) => textOf(time.cellOf(row))))];
  if (
    rows.length >= 10 &&
    dates.length * 1.5 < rows.length &&
    mostly(dates, (date) => isTime(date) && !date.includes(':'))
  ) {
    throw new UsageError(
      `many rows share each date, such as ${quote(dates[0])}; name the column that tells them apart with --symbol-column, or give none`,
    );
  }
}
