import { quote } from '@driftline/schema';
import { type Cell, type Row, type RowBlock, textOf } from '../cells/cell.ts';
import { countedTimes, isTimeCount, type TimeCount, timeCountOf } from '../cells/counted-times.ts';
import type { DateOrder } from '../cells/dates.ts';
import { anyNumber, isNumber } from '../cells/numbers.ts';
import { datePart, TimeReader, zoneAbbreviation } from '../cells/times.ts';
import { AS_ISO_DATES, NeedsOption } from '../needs-option.ts';
import type { ReadSettings } from '../options.ts';
import { holdsTimes, joiner } from './date-columns.ts';
import { DateOrderVote, firstShortYear, needsOrder } from './date-order.ts';
import { mostly, spread } from './sample.ts';

const MIDNIGHT = /[T ]00:00(?::00(?:\.0+)?)?(?: ?[-+]\d\d:?\d\d)?$/;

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

/** How the times in `columns` are written. `allRows` is read only if the rows at hand leave the order of day and month open. */
export async function findTimeColumn(
  names: string[],
  body: Row[],
  columns: number[],
  settings: ReadSettings,
  allRows?: () => AsyncIterable<RowBlock>,
): Promise<TimeColumn> {
  const { dateFormat, timezone } = settings;
  const cellOf = dateFormat === undefined ? joiner(columns, names) : joiner(columns);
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
  if (count === 'excel' && !dateFormat && sample.every((cell) => !(countedTimes(count)(cell) >= 0))) {
    throw new NeedsOption(`dates such as ${quote(textOf(sample[0]))} may count days from 1900 or from 1970`, {
      option: 'give --date-format excel or epoch-d',
      rewrite: AS_ISO_DATES,
    });
  }
  if (count) {
    const wholeDays = sample.every((cell) => Number.isInteger(anyNumber(cell)));
    return { columns, cellOf, reader: () => countedTimes(count, wholeDays ? undefined : toUtc()) };
  }

  // A footer may say when the file was saved, and in which zone.
  const isFooter = (row: Row): boolean => !row.some(isNumber) && body[0].some(isNumber);
  const abbreviation = spread(body, 60)
    .filter((row) => !isFooter(row))
    .map((row) => zoneAbbreviation(textOf(cellOf(row))))
    .find(Boolean);
  if (abbreviation && !timezone) {
    throw new NeedsOption(`its times are in ${quote(abbreviation)}`, {
      option: 'name the zone, as in --timezone America/New_York',
      rewrite: 'write them with their offset, as in 2024-03-01T14:00-05:00',
    });
  }
  const texts = (rows: Row[]): string[] => rows.map((row) => textOf(cellOf(row)));
  const some = texts(spread(body, 500));
  const open = !settings.dateOrder && some.some((text) => needsOrder(datePart(text)));
  const inferredOrder = open ? await inferOrder(body, cellOf, allRows) : undefined;
  const order = settings.dateOrder ?? inferredOrder;
  const yearsInFull = mostly(some, (text) => /\d{4}/.test(datePart(text)));
  const firstYear = yearsInFull ? undefined : firstShortYear(texts(body), order);
  // Daily bars are stamped with local midnight, which east of Greenwich is the day before in UTC.
  const isDay = (text: string): boolean => MIDNIGHT.test(text) || datePart(text) === text;
  const onlyMidnights =
    new Set(some.filter((text) => MIDNIGHT.test(text))).size > 2 &&
    some.every(isDay) &&
    texts(body).every(isDay);
  return {
    columns,
    cellOf,
    inferredOrder,
    reader: () => {
      const times = new TimeReader(order, toUtc(), firstYear);
      if (onlyMidnights) return (cell) => times.read(textOf(cell).replace(MIDNIGHT, ''));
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
