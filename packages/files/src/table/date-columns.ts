import { quote, UsageError } from '@driftline/schema';
import { type Cell, type Row, textOf } from '../cells/cell.ts';
import { countedTimes, timeCountOf } from '../cells/counted-times.ts';
import { isNumber } from '../cells/numbers.ts';
import { datePart, isTime } from '../cells/times.ts';
import { listNames, named, wordsOf } from './names.ts';
import { best, mostly, sampleColumn, spread } from './sample.ts';

const CLOCK_ONLY = /^\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\s?(?:[ap]\.?m\.?)?\s?(?:[a-z]{1,4}|[-+][\d:]+)?$/i;
const COMPACT_CLOCK = /^(\d\d?)([0-5]\d)([0-5]\d)$/;
const MIDNIGHT = /[T ](?:0?0:00(?::00(?:\.0+)?)?Z?|12:00(?::00)? AM)$/;

const EARLIEST_TICK = Date.UTC(1990);

interface Column {
  name: string;
  index: number;
  cells: Cell[];
}

export function holdsTimes(cells: Cell[]): boolean {
  return mostly(cells, (cell) => isTime(textOf(cell)));
}

/** The columns that together give each row's time: a date, a date and a clock, or a year and its parts. */
export function findDateColumns(names: string[], body: Row[], formatGiven: boolean): number[] {
  const some = spread(body, 60);
  const columns = names.map((name, index) => ({ name, index, cells: sampleColumn(some, index, 12) }));
  const clock = columns.find(holdsClocks);
  const clockColumns = clock ? [clock.index] : [];

  const possible = columns.filter((column) => column !== clock && mayHoldDates(column, formatGiven));
  const dated = possible.filter((column) => formatGiven || isCredible(column, possible));
  const chosen = best(dated, ({ name, index }) => [
    !named('otherTime', name),
    new Set([...body.slice(0, 200), ...some].map((row) => textOf(row[index]))).size,
  ]);

  const [year, quarter, month, day] = ['year', 'quarter', 'month', 'day'].map((word) =>
    names.findIndex((name) => wordsOf(name) === word),
  );
  if (year >= 0 && (!chosen || chosen.index === year)) {
    if (month >= 0) return day >= 0 ? [year, month, day, ...clockColumns] : [year, month];
    if (quarter >= 0) return [year, quarter];
  }
  if (!chosen) {
    throw new UsageError(
      `no date column among ${listNames(names, 8)}; name it with --date-column, and its spelling with --date-format`,
    );
  }
  refuseSideBySide(dated, columns, body);
  const lacksClock = mostly(chosen.cells.map(dayOf), (text) => isTime(text) && datePart(text) === text);
  return lacksClock ? [chosen.index, ...clockColumns] : [chosen.index];
}

function holdsClocks({ name, cells }: Column): boolean {
  const texts = cells.map(textOf);
  if (mostly(texts, (text) => CLOCK_ONLY.test(text))) return true;
  return wordsOf(name) === 'time' && texts.length > 0 && texts.every((text) => COMPACT_CLOCK.test(text));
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
  return holdsTimes(cells) && (!mostly(cells, isNumber) || (index === 0 && !named('notRate', name)));
}

/** Date, rate, date, rate: tables side by side, whose rows need not be for the same day. */
function refuseSideBySide(dated: Column[], columns: Column[], body: Row[]): void {
  const leadsRates = ({ name, index }: Column): boolean =>
    !named('otherTime', name) &&
    !dated.includes(columns[index + 1]) &&
    mostly(columns[index + 1]?.cells ?? [], isNumber);
  const [first, ...others] = dated.filter(leadsRates);
  const differs = ({ index }: Column): boolean =>
    body.some((row) => textOf(row[index]) !== '' && textOf(row[index]) !== textOf(row[first.index]));
  const shape = ({ cells }: Column): string => textOf(cells[0]).replace(/[\p{L}\d]+/gu, 'x');
  const other = others.find((column) => shape(column) === shape(first) && differs(column));
  if (other) {
    throw new UsageError(
      `columns ${first.index + 1} and ${other.index + 1} (${quote(other.name)}) each date their own rates; choose with --date-column and --column`,
    );
  }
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

/** Beside a column of clock times, a date may be written as its midnight. */
function dayOf(cell: Cell | undefined): string {
  const text = textOf(cell);
  return text.length > 12 ? text.replace(MIDNIGHT, '') : text;
}

function clockOf(cell: Cell | undefined): string {
  const text = textOf(cell);
  return text.length > 6 ? text : text.replace(COMPACT_CLOCK, '$1:$2:$3');
}
