// The line that tells the user how a file was read.
import { formatTime, printable, quote } from '@driftline/schema';
import type { Table } from './formats/table.ts';
import type { Survey } from './survey.ts';
import type { Layout } from './table/layout.ts';
import { columnName, listNames } from './table/names.ts';

const ORDER_NAMES = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };
const MOST_NAMED = 5;

export interface Reading {
  table: Table;
  layout?: Layout;
  survey: Survey;
  symbols: string[];
  labels: ReadonlyMap<string, string>;
  earliest: number;
  latest: number;
  /** How far apart the ticks are, in words. */
  spacing?: string;
  /** Whether ticks out of order were sorted. */
  sorted: boolean;
  rolls: number;
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function describeReading(reading: Reading): string {
  const { table, layout, survey, symbols, labels, rolls } = reading;
  const day = (time: number): string => (survey.dated ? formatTime(time).slice(0, 10) : formatTime(time));
  const withLabel = (symbol: string): string =>
    `${quote(symbol)}${labels.has(symbol) ? `: ${labels.get(symbol)}` : ''}`;
  const order = layout?.parts[0].time.inferredOrder;
  const tables = layout?.parts.length ?? 1;
  // Labels are long, so fewer of them are given.
  const most = symbols.some((symbol) => labels.has(symbol)) ? 2 : MOST_NAMED;
  return [
    `${symbols.length} series (${listNames(symbols, most, withLabel)})`,
    `${day(reading.earliest)} to ${day(reading.latest)}`,
    !survey.isShuffled && reading.spacing,
    `${counted(survey.rows, table.tickRecords ? 'tick' : 'row')} of ${table.format}${tables > 1 ? `, in ${tables} tables side by side` : ''}`,
    layout && describeColumns(layout),
    survey.newestFirst
      ? 'newest first'
      : tables === 1 && survey.falls > 0 && (reading.sorted ? 'unsorted' : 'not in time order'),
    order && `dates ${ORDER_NAMES[order]}`,
    layout?.mark === ',' && 'decimal commas',
    rolls > 0 && counted(rolls, 'roll'),
    survey.skipped > 0 && `${counted(survey.skipped, 'title or note row')} skipped`,
    survey.unreadable > 0 && `${survey.unreadable} with errors`,
    layout?.leftOut.length && `not taken for rates: ${listNames(layout.leftOut, 3)}`,
    layout?.nearPar && 'values near 100: give --futures if the rate is 100 minus them',
    [...symbols, ...labels.values()].some((text) => text.includes('\ufffd')) &&
      'for letters shown as \ufffd, give --encoding',
  ]
    .filter(Boolean)
    .map((part) => printable(String(part)))
    .join('; ');
}

/** The columns that were used, but for those that the symbols already name. */
function describeColumns({ names, parts, symbolColumns, vintage }: Layout): string {
  const nameOf = (column: number): string => columnName(names[column], column);
  const series = parts.flatMap((part) => part.series);
  const areSymbols =
    symbolColumns.length === 0 &&
    series.every(({ name, column, ask }) => ask === undefined && name === nameOf(column));
  const roles: [role: string, columns: (number | undefined)[]][] = [
    ['times', parts.flatMap(({ time }) => time.columns)],
    ['symbols', symbolColumns],
    ['rates', areSymbols ? [] : series.flatMap(({ column, ask }) => [column, ask])],
    ['vintages', vintage?.columns ?? []],
    ['contracts', series.map(({ contract }) => contract)],
  ];
  return roles
    .flatMap(([role, columns]) => {
      const used = [...new Set(columns)].filter((column) => column !== undefined);
      return used.length > 0 ? `${role} from ${listNames(used.map(nameOf), MOST_NAMED)}` : [];
    })
    .join(', ');
}
