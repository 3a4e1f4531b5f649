import { UsageError } from '@driftline/schema';
import { isBlank, nameOf, type Row, textOf } from '../cells/cell.ts';
import { mayCountTime } from '../cells/counted-times.ts';
import { isNumber } from '../cells/numbers.ts';
import { isTime } from '../cells/times.ts';
import { fileLimits } from '../limits.ts';
import { findLabels } from './labels.ts';
import { columnName, named } from './names.ts';
import { best, mostly, sampleColumn, spread } from './sample.ts';

/** Where a table lies among the rows. */
export interface Frame {
  /** A distinct name for each column. */
  names: string[];
  /** The titles and units that other rows give the columns. */
  captions: Row[];
  /** Each column's description, or ''. */
  labels: string[];
  /** The header as written, if there is one. */
  header?: Row;
  /** The index of the first row of data. */
  start: number;
}

/** Finds the first row of data and the row that names the columns, below any titles and among any metadata. */
export function findFrame(rows: Row[], columns: string[] | undefined, headerLine: number | undefined): Frame {
  const width = columns?.length ?? rows.reduce((most, row) => Math.max(most, row.length), 0);
  if (width > fileLimits.columns) {
    throw new UsageError(`${width} columns are over the limit of ${fileLimits.columns}`);
  }
  if (columns) return { names: distinct(columns), captions: [], labels: [], start: 0 };
  if (headerLine !== undefined && headerLine > rows.length) {
    throw new UsageError(`--header-line ${headerLine}: there is no such line near the top`);
  }

  const anchor = anchorColumn(rows, width);
  const below = headerLine ?? 0;
  const start = below + firstDataRow(rows.slice(below), anchor, headerLine !== undefined);
  const filled = (some: Row[]): Row[] => some.filter((row) => !isBlank(row));
  // A sample will do, unless most rows are blank.
  const sampled = filled(spread(rows.slice(start), 1000));
  const body = sampled.length > 100 ? sampled : filled(rows.slice(start));
  if (body.length === 0) throw new UsageError('it has no rows of data');
  const lengths = spread(body, 101).map((row) => row.length);
  const usualWidth = lengths.sort((a, b) => a - b)[lengths.length >> 1];

  const above = rows.slice(Math.max(0, start - 200), start);
  const some = spread(body, 60);
  const valued = Array.from({ length: usualWidth }, (_, column) => column).filter(
    (column) => column !== anchor && mostly(sampleColumn(some, column), isNumber),
  );
  const header =
    headerLine === undefined
      ? (chooseHeader(above, valued, anchor, usualWidth) ?? namesOverDates(above.at(-1), valued))
      : rows[headerLine - 1];
  if (!header) {
    const names = Array.from({ length: usualWidth }, (_, column) => columnName('', column));
    return { names, captions: [], labels: [], start };
  }

  const names = header.map((cell) => nameOf(cell).replace(/^# ?/, ''));
  // R leaves its column of row names out of the header.
  const oneShort = names.length === usualWidth - 1 && body.some((row) => textOf(row.at(-1)));
  if (oneShort && !named('time', names[anchor] ?? '')) names.unshift('');
  const others = above.filter((row) => row !== header);
  const captions = others.filter((row) => named('caption', textOf(row[anchor])));
  const own = distinct(qualified(names, others, valued));
  return { names: own, captions, labels: findLabels(own, others, anchor, valued), header, start };
}

const holdsTime = (row: Row, column: number): boolean =>
  isTime(textOf(row[column])) || mayCountTime(row[column]);

/** A column that tells rows of data from the rest: the first that mostly holds dates, or else numbers that may be. */
function anchorColumn(rows: Row[], width: number): number {
  const sample = spread(
    rows.filter((row) => row.length > 1),
    30,
  );
  const count = (test: (row: Row) => boolean): number => sample.filter(test).length;
  const scores = (column: number): number[] => [
    2 * count((row) => isTime(textOf(row[column]))) + count((row) => mayCountTime(row[column])),
  ];
  const columns = Array.from({ length: width }, (_, column) => column);
  return best(width > 100 ? [...columns.slice(0, 99), width - 1] : columns, scores) ?? 0;
}

function firstDataRow(rows: Row[], anchor: number, headerPassed: boolean): number {
  const hasValue = (row: Row): boolean => row.some((cell, column) => column !== anchor && isNumber(cell));
  let start = rows.findIndex((row) => holdsTime(row, anchor) && hasValue(row));
  if (start < 0) start = rows.findIndex((row) => holdsTime(row, anchor));
  if (start < 0) start = rows.findIndex((row) => row.some(isNumber));
  if (start < 0) return rows.length;

  // The rows just above may be data too, with every value missing or with a date that cannot be read. But a word
  // beside numbers is a header of tenors, unless the header is higher up.
  const labelled = rows
    .slice(0, start)
    .findIndex((row) => row.length > 1 && named('time', textOf(row[anchor])));
  const labelledAt = labelled < 0 ? Infinity : labelled;
  for (; start > 0; start--) {
    const row = rows[start - 1];
    const label = textOf(row[anchor]);
    const spoilt =
      hasValue(row) && (/\d/.test(label) || (label !== '' && (headerPassed || start - 1 > labelledAt)));
    const dated = holdsTime(row, anchor) && row.length > 1;
    if (!isBlank(row) && !dated && (!spoilt || named('time', label) || named('metadata', label))) break;
  }
  return start;
}

/** Of the rows above the data, the one that best names the columns of numbers; the lowest of equals. */
function chooseHeader(above: Row[], valued: number[], anchor: number, width: number): Row | undefined {
  const namesIn = (cells: Row): string[] =>
    cells.map(textOf).filter((text) => /[\p{L}\p{N}]/u.test(text) && !named('unit', text));
  // A header that is one cell short has its last name in the column before.
  const valueNames = (row: Row): string[] =>
    namesIn(valued.length > 0 ? valued.map((column) => row[column] ?? row[column - 1]) : row);

  const candidates = above.filter((row) => {
    const isTitle = row.length === 1 && (width > 2 || row !== above.at(-1) || /\s/.test(textOf(row[0])));
    return !isTitle && !valueNames(row).every(isTime) && !named('metadata', textOf(row[anchor]));
  });
  return best(candidates.reverse(), (row) => [
    new Set(valueNames(row)).size * 2 > valued.length,
    named('time', textOf(row[anchor])),
    named('code', textOf(row[anchor])),
    new Set(namesIn(row.toSpliced(anchor, 1))).size,
  ]);
}

/** Tables side by side may each have just one name, above their dates. Gives the row with those moved to the values. */
function namesOverDates(row: Row | undefined, valued: number[]): Row | undefined {
  if (!row || valued.length < 2 || !valued.every((column) => textOf(row[column - 1]) !== ''))
    return undefined;
  return row.map((_, column) => (valued.includes(column) ? row[column - 1] : ''));
}

/** Names of values that repeat, each after the group that another header row gives it: `US 2Y`, `DE 2Y`. */
function qualified(names: string[], others: Row[], valued: number[]): string[] {
  const repeats = (some: string[]): boolean =>
    new Set(some.filter(Boolean)).size < some.filter(Boolean).length;
  if (!repeats(valued.map((column) => names[column]).filter((name) => name && !named('time', name))))
    return names;
  for (const row of others.toReversed()) {
    let group = '';
    const joined = names.map((name, column) => {
      group = textOf(row[column]) || group; // a merged cell is written once
      return name && `${group} ${name}`.trim();
    });
    if (!repeats(joined)) return joined;
  }
  return names;
}

function distinct(names: string[]): string[] {
  const seen = new Set<string>();
  return names.map((name, column) => {
    const own = name !== '' && seen.has(name) ? `${name} (column ${column + 1})` : name;
    seen.add(own);
    return own;
  });
}
