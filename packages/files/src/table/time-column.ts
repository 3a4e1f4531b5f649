import { quote, UsageError } from '@driftline/schema';
import { type Cell, type Row, type RowBlock, textOf } from '../cells/cell.ts';
import { countedTimes, isTimeCount, type TimeCount, timeCountOf } from '../cells/counted-times.ts';
import { type DateOrder, UNORDERED } from '../cells/dates.ts';
import { anyNumber } from '../cells/numbers.ts';
import { datePart, isTime, TimeReader, zoneAbbreviation } from '../cells/times.ts';
import type { ReadSettings } from '../options.ts';
import { DateOrderVote } from './date-order.ts';
import { listNames, named, requireColumn, wordsOf } from './names.ts';
import { best, mostly, sampleColumn, spread } from './sample.ts';

/** Where a table's times are, and how they are written. */
export interface TimeColumn {
  columns: number[];
  /** A row's time as one cell. */
  cellOf: (row: Row) => Cell;
  /** The order of day and month, if it was worked out from the dates. */
  inferredOrder?: DateOrder;
  /** Makes a reader for one pass from top to bottom. It gives epoch milliseconds, or NaN. */
  reader: () => (cell: Cell) => number;
}

const CLOCK_ONLY = /^\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\s?(?:[ap]\.?m\.?)?\s?(?:[a-z]{1,4}|[-+][\d:]+)?$/i;

const COMPACT_CLOCK = /^(\d\d?)(\d\d)(\d\d)$/;
const MIDNIGHT = /[T ](?:0?0:00(?::00(?:\.0+)?)?Z?|12:00(?::00)? AM)$/;

const holdsTimes = (cells: Cell[]): boolean => mostly(cells, (cell) => isTime(textOf(cell)));

/** `allRows` is read only if the rows at hand leave the order of day and month open. */
export async function findTimeColumn(
  names: string[],
  body: Row[],
  settings: ReadSettings,
  allRows?: () => AsyncIterable<RowBlock>,
): Promise<TimeColumn> {
  const { dateFormat, timezone } = settings;
  const given = settings.dateColumn?.map((name) => requireColumn(names, name, '--date-column'));
  const columns = given ?? guessColumns(names, body, dateFormat !== undefined);
  const cellOf = joiner(
    columns,
    dateFormat === undefined && columns.length === 2 ? wordsOf(names[columns[1]]) : undefined,
  );
  const sample = spread(body, 60)
    .map(cellOf)
    .filter((cell) => textOf(cell) !== '');
  const luxon = (timezone ?? dateFormat) ? await import('../cells/local-times.ts') : undefined;
  const toUtc = (): ((time: number) => number) | undefined =>
    timezone ? luxon?.localTimes(timezone) : undefined;

  if (luxon && dateFormat && !isTimeCount(dateFormat)) {
    const read = luxon.formattedTimes(dateFormat, timezone);
    return { columns, cellOf, reader: () => (cell) => read(textOf(cell)) };
  }
  const count =
    (dateFormat as TimeCount | undefined) ?? (holdsTimes(sample) ? undefined : timeCountOf(sample));
  if (count) {
    const wholeDays = sample.every((cell) => Number.isInteger(anyNumber(cell)));
    return { columns, cellOf, reader: () => countedTimes(count, wholeDays ? undefined : toUtc()) };
  }

  const abbreviation = sample.map((cell) => zoneAbbreviation(textOf(cell))).find(Boolean);
  if (abbreviation && !timezone) {
    throw new UsageError(
      `its times are in ${quote(abbreviation)}; name the zone, as in --timezone America/New_York`,
    );
  }
  const open =
    !settings.dateOrder && spread(body, 500).some((row) => UNORDERED.test(datePart(textOf(cellOf(row)))));
  const inferredOrder = open ? await inferOrder(body, cellOf, allRows) : undefined;
  return {
    columns,
    cellOf,
    inferredOrder,
    reader: () => {
      const times = new TimeReader(settings.dateOrder ?? inferredOrder, toUtc());
      return (cell) => (cell instanceof Date ? cell.getTime() : times.read(String(cell)));
    },
  };
}

async function inferOrder(
  body: Row[],
  cellOf: (row: Row) => Cell,
  allRows?: () => AsyncIterable<RowBlock>,
): Promise<DateOrder | undefined> {
  const vote = new DateOrderVote();
  const add = (rows: Row[]): void => {
    for (const row of rows) {
      const cell = cellOf(row);
      if (typeof cell === 'string') vote.add(cell.trim());
    }
  };
  add(body);
  if (allRows && vote.possible().length > 1) {
    for await (const { rows } of allRows()) {
      add(rows);
      if (vote.possible().length === 1) break;
    }
  }
  return vote.result();
}

/** Joins the cells of a time. `period` names the second of two columns, which holds months, quarters or a clock. */
function joiner(columns: number[], period?: string): (row: Row) => Cell {
  const [first, second] = columns;
  if (columns.length === 1) return (row) => row[first] ?? '';
  if (period === 'month') return (row) => `${textOf(row[first])}-${textOf(row[second])}`;
  if (period === 'quarter') return (row) => `${textOf(row[first])}Q${textOf(row[second]).replace(/^q/i, '')}`;
  if (columns.length === 2 && period !== undefined) {
    return (row) => `${dayOf(row[first])} ${textOf(row[second]).replace(COMPACT_CLOCK, '$1:$2:$3')}`;
  }
  return (row) => columns.map((column) => textOf(row[column])).join(' ');
}

/** Beside a column of clock times, a date may be written as its midnight. */
function dayOf(cell: Cell | undefined): string {
  const text = textOf(cell);
  return text.length > 12 ? text.replace(MIDNIGHT, '') : text;
}

function guessColumns(names: string[], body: Row[], formatGiven: boolean): number[] {
  const some = spread(body, 60);
  const columns = names.map((name, index) => ({ name, index, cells: sampleColumn(some, index, 12) }));
  const nameless = (name: string): boolean => name === '' || name.startsWith('column ');

  const dated = columns.filter(({ name, index, cells }) => {
    const announced = named('time', name) || (index === 0 && nameless(name));
    if (formatGiven && announced) return true;
    if (!announced && mostly(cells, (cell) => Number.isFinite(anyNumber(cell)))) {
      return index === 0 && !named('notRate', name) && holdsTimes(cells);
    }
    const count = timeCountOf(cells);
    if (announced && count === undefined) return cells.some((cell) => isTime(textOf(cell)));
    return holdsTimes(cells) || (count !== undefined && (count.startsWith('epoch') || named('time', name)));
  });
  const first = body.slice(0, 200);
  const clock = columns.find(({ name, cells }) =>
    mostly(
      cells.map(textOf),
      (text) => CLOCK_ONLY.test(text) || (wordsOf(name) === 'time' && COMPACT_CLOCK.test(text)),
    ),
  );
  const chosen = best(
    dated.filter((column) => column !== clock),
    ({ name, index }) => [
      !named('otherTime', name),
      new Set([...first, ...some].map((row) => textOf(row[index]))).size,
    ],
  );

  const [year, quarter, month, day] = ['year', 'quarter', 'month', 'day'].map((word) =>
    names.findIndex((name) => wordsOf(name) === word),
  );
  const clockColumns = clock ? [clock.index] : [];
  if (year >= 0 && (!chosen || chosen.index === year)) {
    if (month >= 0) return day >= 0 ? [year, month, day, ...clockColumns] : [year, month];
    if (quarter >= 0) return [year, quarter];
  }
  if (!chosen) {
    throw new UsageError(
      `no date column among ${listNames(names, 8)}; name it with --date-column, and its spelling with --date-format`,
    );
  }
  const lacksClock = mostly(chosen.cells.map(dayOf), (day) => isTime(day) && datePart(day) === day);
  return lacksClock ? [chosen.index, ...clockColumns] : [chosen.index];
}
