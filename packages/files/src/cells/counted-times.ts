import { type Cell, textOf } from './cell.ts';
import { anyNumber } from './numbers.ts';
import { DAY } from './spans.ts';
import type { ToUtc } from './times.ts';

/** The serial number that spreadsheets give 1970-01-01. */
const SERIAL_OF_EPOCH = 25_569;

/** Times written as one number. Each kind gives epoch milliseconds. */
const COUNTS = {
  excel: (days: number) => Math.round((days - SERIAL_OF_EPOCH) * DAY),
  'epoch-d': (days: number) => Math.round(days * DAY),
  'epoch-s': (seconds: number) => Math.round(seconds * 1000),
  'epoch-ms': (milliseconds: number) => Math.floor(milliseconds),
  'epoch-us': (microseconds: number) => Math.floor(microseconds / 1e3),
  // A double holds today's nanoseconds only to 256, which could otherwise fall into the millisecond before.
  'epoch-ns': (nanoseconds: number) => Math.floor(Math.round(nanoseconds / 1e3) / 1e3),
  year: (year: number) => (Number.isInteger(year) ? Date.UTC(year) : NaN),
  'year-month': (digits: number) =>
    digits % 100 >= 1 && digits % 100 <= 12 ? Date.UTC(Math.floor(digits / 100), (digits % 100) - 1) : NaN,
};
export type TimeCount = keyof typeof COUNTS;

export function isTimeCount(name: string | undefined): name is TimeCount {
  return name !== undefined && Object.hasOwn(COUNTS, name);
}

/** What a column of numbers counts if it holds times, judged by their size. */
export function timeCountOf(cells: Cell[]): TimeCount | undefined {
  const sizes = cells.map((cell) => Math.abs(anyNumber(cell))).filter(Number.isFinite);
  if (sizes.length * 2 <= cells.length) return undefined;
  const size = sizes.sort((a, b) => a - b)[sizes.length >> 1];
  if (size >= 1600 && size < 2300) return sizes.every(Number.isInteger) ? 'year' : undefined;
  // 010224 is a date without its separators.
  if (cells.some((cell) => /^0\d/.test(textOf(cell)))) return undefined;
  if (size >= 10_000 && size < 80_000) return 'excel';
  if (size >= 160_000 && size < 230_000) return 'year-month';
  if (size < 1e8 || size >= 1e19) return undefined;
  return size < 1e10 ? 'epoch-s' : size < 1e13 ? 'epoch-ms' : size < 1e16 ? 'epoch-us' : 'epoch-ns';
}

/** Reads counted times between 1600 and 2300, else NaN. `toUtc` applies to spreadsheet serials, which are local. */
export function countedTimes(count: TimeCount, toUtc?: ToUtc): (cell: Cell) => number {
  const convert = COUNTS[count];
  const [earliest, latest] = [Date.UTC(1600), Date.UTC(2300)];
  return (cell) => {
    const time = convert(anyNumber(cell));
    if (!(time >= earliest && time < latest)) return NaN;
    return toUtc && count === 'excel' ? toUtc(time) : time;
  };
}

/** Whether a cell is a whole number long enough to count time. */
export function mayCountTime(cell: Cell): boolean {
  return /^-?\d{4,19}(?:[.,]\d+)?$/.test(textOf(cell));
}
