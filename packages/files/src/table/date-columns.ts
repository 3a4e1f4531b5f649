import { UsageError } from '@driftline/schema';
import { type Cell, type Row, textOf } from '../cells/cell.ts';
import { countedTimes, timeCountOf } from '../cells/counted-times.ts';
import { anyNumber, isNumber } from '../cells/numbers.ts';
import { datePart, isTime } from '../cells/times.ts';
import { listNames, named, wordsOf } from './names.ts';
import { best, mostly, sampleColumn, spread } from './sample.ts';

const CLOCK_ONLY = /^\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\s?(?:[ap]\.?m\.?)?\s?(?:[a-z]{1,4}|[-+][\d:]+)?$/i;
/** hhmmss, with milliseconds only after a two-digit hour: eight digits would be a date. */
const COMPACT_CLOCK = /^([01]?\d|2[0-3])([0-5]\d)([0-5]\d)((?<=\d{6})\d{3})?$/;
const MIDNIGHT = /[T ](?:0?0:00(?::00(?:\.0+)?)?Z?|12:00(?::00)? AM)$/;

/** A spreadsheet's time of day, without its format. */
const DAY_FRACTION = /^0(?:[.,]\d+)?$/;
const serialTime = countedTimes('excel');

const EARLIEST_TICK = Date.UTC(1990);

interface Column {
  name: string;
  index: number;
  cells: Cell[];
}

export function holdsTimes(cells: Cell[]): boolean {
  return mostly(cells, (cell) => isTime(textOf(cell)));
}

/** Each entry is the columns that together give a time: a date, a date and a clock, or a year and its parts. */
export interface DateColumns {
  main: number[];
  /** The table's other dates, each with the clock that follows it. */
  others: number[][];
}

export function findDateColumns(names: string[], body: Row[], formatGiven: boolean): DateColumns {
  const some = spread(body, 60);
  const columns = names.map((name, index) => ({ name, index, cells: sampleColumn(some, index, 12) }));
  const clocks = columns.filter(holdsClocks).map(({ index }) => index);

  const possible = columns.filter(
    (column) => !clocks.includes(column.index) && mayHoldDates(column, formatGiven),
  );
  const dated = possible.filter((column) => formatGiven || isCredible(column, possible));
  const chosen = best(dated, ({ name, index }) => [
    !named('otherTime', name),
    new Set([...body.slice(0, 200), ...some].map((row) => textOf(row[index]))).size,
  ]);

  const [year, quarter, month, day] = ['year', 'quarter', 'month', 'day'].map((word) =>
    names.findIndex((name) => wordsOf(name) === word),
  );
  if (year >= 0 && (!chosen || chosen.index === year)) {
    if (month >= 0)
      return { main: day >= 0 ? [year, month, day, ...clocks.slice(0, 1)] : [year, month], others: [] };
    if (quarter >= 0) return { main: [year, quarter], others: [] };
  }
  if (!chosen) {
    throw new UsageError(
      `no date column among ${listNames(names, 8)}; name it with --date-column, and its spelling with --date-format`,
    );
  }
  const withClock = ({ index, cells }: Column, fallback?: number): number[] => {
    const clock = clocks.includes(index + 1) ? index + 1 : fallback;
    const lacksClock = mostly(cells.map(dayOf), (text) => isTime(text) && datePart(text) === text);
    return lacksClock && clock !== undefined ? [index, clock] : [index];
  };
  return {
    main: withClock(chosen, clocks[0]),
    others: dated.filter((column) => column !== chosen).map((column) => withClock(column)),
  };
}

function holdsClocks({ name, cells }: Column): boolean {
  const texts = cells.map(textOf);
  if (mostly(texts, (text) => CLOCK_ONLY.test(text))) return true;
  return (
    wordsOf(name) === 'time' &&
    texts.length > 0 &&
    texts.every((text) => COMPACT_CLOCK.test(text) || DAY_FRACTION.test(text))
  );
}

/** Beside written dates, numbers count from an epoch only if that makes them recent: they may as well count from midnight. */
function isCredible(column: Column, others: Column[]): boolean {
  const count = holdsTimes(column.cells) ? undefined : timeCountOf(column.cells);
  if (!count || !others.some(({ cells }) => holdsTimes(cells))) return true;
  return count.startsWith('epoch') && countedTimes(count)(column.cells[0]) > EARLIEST_TICK;
}

/** Plain numbers are times only if the column's name, or its place at the left of the table, says so too. */
function mayHoldDates({ name, index, cells }: Column, formatGiven: boolean): boolean {
  const count = timeCountOf(cells);
  if (named('time', name))
    return formatGiven || count !== undefined || cells.some((cell) => isTime(textOf(cell)));
  if (index === 0 && (name === '' || name === 'column 1')) {
    return formatGiven || holdsTimes(cells) || Boolean(count?.startsWith('epoch'));
  }
  return (
    holdsTimes(cells) &&
    (!mostly(cells, isNumber) || (index === 0 && !named('notRate', name) && !named('quantity', name)))
  );
}

/** Joins the cells of a time with spaces. With `names`, a second column may also hold months, quarters or hhmmss. */
export function joiner(columns: number[], names?: string[]): (row: Row) => Cell {
  const [first, second] = columns;
  if (columns.length === 1) return (row) => row[first] ?? '';
  if (columns.length > 2 || !names) return (row) => columns.map((column) => textOf(row[column])).join(' ');
  switch (wordsOf(names[second])) {
    case 'month':
      return (row) => `${textOf(row[first])}-${textOf(row[second])}`;
    case 'quarter':
      return (row) => `${textOf(row[first])}Q${textOf(row[second]).replace(/^q/i, '')}`;
    default:
      return (row) => `${dayOf(row[first])} ${clockOf(row[second])}`;
  }
}

/** Beside a column of clock times, a date may be written as its midnight, or as a spreadsheet's serial number. */
function dayOf(cell: Cell | undefined): string {
  const text = textOf(cell);
  if (text.length === 5 && /^\d+$/.test(text)) return textOf(new Date(serialTime(text))).slice(0, 10);
  return text.length > 12 ? text.replace(MIDNIGHT, '') : text;
}

function clockOf(cell: Cell | undefined): string {
  const text = textOf(cell);
  if (text.includes(':')) return text;
  if (DAY_FRACTION.test(text))
    return textOf(new Date(Math.round(anyNumber(text) * 86_400) * 1000)).slice(11, 19);
  return text.replace(COMPACT_CLOCK, '$1:$2:$3.$4').replace(/\.$/, '');
}
