// A table's columns of numbers, each with a sample of its values in time order.
import { type Cell, type Row, textOf } from '../cells/cell.ts';
import { anyNumber, type DecimalMark, isMissing, isNumber, readNumber } from '../cells/numbers.ts';
import { SHORTEST_DAY } from '../cells/spans.ts';
import { isTime } from '../cells/times.ts';
import { mostly, sampleColumn, spread } from './sample.ts';
import { symbolCell } from './symbol-columns.ts';
import type { TimeColumn } from './time-column.ts';

/** The sample is of runs of consecutive rows, so that it shows single moves. */
const SAMPLE = { runs: 4, rowsInRun: 32 };
/** Fewer moves than this say nothing of what a column is. */
const FEWEST_MOVES = 7;
/** No rate is this large in any unit. */
const TOO_LARGE = 10_000;

export interface NumberColumn {
  /** Empty if the header gives none. */
  name: string;
  column: number;
  /** What other rows say of it: its title and unit. */
  captions: string[];
  /** One for each row of the sample, NaN where it has none. */
  values: number[];
  /** The change since the value before, likewise. */
  moves: number[];
  /** Whether it has enough moves to be judged by them. */
  judged: boolean;
  /** The median size of its values. */
  level: number;
  /** The mean size of its moves. */
  meanMove: number;
  /** Whole numbers, and not written as 2.00. */
  whole: boolean;
  /** It holds dates, or numbers beyond any rate. */
  outOfRange: boolean;
}

export interface TableSample {
  names: string[];
  captions: Row[];
  body: Row[];
  time: TimeColumn;
  symbolColumns: number[];
  /** Columns that already have another use. */
  taken: number[];
  /** Whether rows follow these, so that a column that is empty here may yet fill. */
  continues: boolean;
  /** The decimal mark, if the user has named it. */
  mark?: DecimalMark;
  separator?: string;
}

/** The columns of numbers, the time of each row of their sample, and whether those are less than a day apart. */
export function numberColumns(table: TableSample): {
  columns: NumberColumn[];
  times: number[];
  intraday: boolean;
} {
  const { names, captions, body, taken, continues } = table;
  const numeric = names.flatMap((name, column) => {
    if (taken.includes(column)) return [];
    const cells = sampleColumn(body, column);
    const holdsNumbers =
      cells.length > 0 ? cells.filter(isNumber).length * 4 > cells.length : continues && name !== '';
    return holdsNumbers ? [{ name, column, cells }] : [];
  });
  const mark =
    table.mark ??
    likelyMark(
      spread(numeric, 20).flatMap(({ cells }) => cells),
      table.separator,
    );
  const numberIn = (cell: Cell): number => {
    const value = readNumber(cell, mark, true);
    return Number.isNaN(value) ? anyNumber(cell) : value < -99 && isMissing(cell) ? NaN : value;
  };
  const sample = rowsInOrder(table, numeric.length > 1 ? SAMPLE.runs : 2);

  const columns = numeric.map(({ name, column, cells }): NumberColumn => {
    const values = sample.map(({ row }) => numberIn(row[column]));
    let previous = NaN;
    const moves = values.map((value, index) => {
      const move = sample[index].opens ? NaN : value - previous;
      if (sample[index].opens || !Number.isNaN(value)) previous = value;
      return move;
    });
    return {
      name,
      column,
      captions: captions.map((row) => textOf(row[column])),
      values,
      moves,
      judged: known(moves).length >= FEWEST_MOVES,
      level: medianSize(values),
      meanMove: meanSize(moves),
      whole:
        known([...values, ...cells.map(numberIn)]).every(Number.isInteger) &&
        !cells.some((cell) => textOf(cell).includes(`${mark}00`)),
      outOfRange: mostly(cells, (cell) => Math.abs(numberIn(cell)) >= TOO_LARGE || isTime(textOf(cell))),
    };
  });
  const times = sample.map(({ time }) => time);
  const gaps = times.slice(1).map((time, row) => time - times[row] || NaN);
  return { columns, times, intraday: medianSize(gaps) < SHORTEST_DAY };
}

/** Runs of rows, each of one symbol and in time order. The symbols with most rows come first. */
function rowsInOrder(
  { body, time, symbolColumns }: TableSample,
  runs: number,
): { row: Row; time: number; opens: boolean }[] {
  const bySymbol = new Map<Cell, Row[]>();
  for (const row of symbolColumns.length > 0 ? body : []) {
    const symbol = symbolCell(row, symbolColumns);
    if (!bySymbol.get(symbol)?.push(row)) bySymbol.set(symbol, [row]);
  }
  const groups = bySymbol.size > 0 ? [...bySymbol.values()].sort((a, b) => b.length - a.length) : [body];
  const { rowsInRun } = SAMPLE;
  const read = time.reader();
  const sample: ReturnType<typeof rowsInOrder> = [];
  for (const rows of groups) {
    if (sample.length >= 2 * rowsInRun) break;
    const starts = Array.from({ length: Math.ceil(rows.length / rowsInRun) }, (_, run) => run * rowsInRun);
    const chosen =
      rows.length <= runs * rowsInRun
        ? [rows]
        : spread(starts, runs).map((start) => rows.slice(start, start + rowsInRun));
    for (const run of chosen) {
      const dated = run
        .map((row) => ({ row, time: read(time.cellOf(row)) }))
        .filter(({ time }) => !Number.isNaN(time));
      sample.push(
        ...dated.sort((a, b) => a.time - b.time).map((entry, index) => ({ ...entry, opens: index === 0 })),
      );
    }
  }
  return sample;
}

/** The mark that the whole table's numbers suggest, so that 4,252 is not judged as four thousand. */
function likelyMark(cells: Cell[], separator?: string): DecimalMark {
  const failures = (mark: DecimalMark): number =>
    cells.filter((cell) => Number.isNaN(readNumber(cell, mark, true))).length;
  const has = (mark: DecimalMark): boolean => cells.some((cell) => textOf(cell).includes(mark));
  const lead = failures('.') - failures(',');
  return lead > 0 || (lead === 0 && has(',') && (separator === ';' || !has('.'))) ? ',' : '.';
}

export function known(values: number[]): number[] {
  return values.filter((value) => !Number.isNaN(value));
}

export function meanSize(values: number[]): number {
  const present = known(values);
  return present.reduce((sum, value) => sum + Math.abs(value), 0) / present.length;
}

export function medianSize(values: number[]): number {
  const sizes = Float64Array.from(known(values), Math.abs).sort();
  return sizes[sizes.length >> 1] ?? NaN;
}

/** The size of `a − b`, on average over the rows that have both. */
export function meanGap(a: number[], b: number[]): number {
  return meanSize(a.map((value, row) => value - b[row]));
}

/** Whether `test` holds for all but a `share` of the rows where both have a number, and there are enough of those. */
export function nearlyAlways(
  a: number[],
  b: number[],
  test: (a: number, b: number) => boolean,
  share = 0.1,
): boolean {
  let [rows, failures] = [0, 0];
  for (let row = 0; row < a.length && failures <= share * a.length; row++) {
    if (Number.isNaN(a[row] + b[row])) continue;
    rows++;
    if (!test(a[row], b[row])) failures++;
  }
  return rows >= FEWEST_MOVES && failures <= share * rows;
}

/** Whether `a` is at least `b`, but for a few bad rows. */
export function atLeast(a: NumberColumn, b: NumberColumn): boolean {
  return nearlyAlways(a.values, b.values, (x, y) => x >= y, 0.02);
}
