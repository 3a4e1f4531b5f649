import { quote, tickLimits, UsageError } from '@driftline/schema';
import { isBlank, type Row, type RowBlock, textOf } from '../cells/cell.ts';
import { anyNumber, type DecimalMark, decimalMarkOf } from '../cells/numbers.ts';
import { isTime } from '../cells/times.ts';
import type { Table } from '../formats/table.ts';
import type { ReadSettings } from '../options.ts';
import { findFrame, type Frame } from './header.ts';
import { listNames, lookUpColumn, noSuchColumn, otherEncoding, requireColumn } from './names.ts';
import { mostly, sampleColumn, spread } from './sample.ts';
import { findSeries, type Series } from './series.ts';
import { findSymbolColumns, refuseSharedDates, usualSpellings } from './symbol-columns.ts';
import { findTimeColumn, type TimeColumn } from './time-column.ts';

/** Everything needed to turn a table's rows into ticks. */
export interface Layout extends Frame {
  time: TimeColumn;
  symbolColumns: number[];
  /** Symbols that stand for another spelling. */
  spellings: Map<string, string>;
  series: Series[];
  covariates: { name: string; column: number }[];
  mark: DecimalMark;
  /** Whether the other mark alone separates thousands, as it does when the user has named the decimal mark. */
  grouped: boolean;
  /** A row with fewer cells has lost some, so that the rest may be in the wrong columns. */
  fewestCells: number;
  /** Columns of numbers that are not taken for rates. */
  leftOut: string[];
}

export interface LayoutContext {
  covariates?: string[];
  /** Whether other files are read too, which may hold some of the columns asked for. */
  oneOfSeveral: boolean;
  /** Reads the table again from the top, where that is possible. */
  allRows?: () => AsyncIterable<RowBlock>;
}

/** Works out a table's layout from its head. Options override each guess. */
export async function findLayout(
  table: Table,
  settings: ReadSettings,
  context: LayoutContext,
): Promise<Layout> {
  const rows = ([] as Row[]).concat(...table.head.map((block) => block.rows));
  const frame = findFrame(rows, table.columns, settings.headerLine);
  const { names } = frame;
  const body = rows.slice(frame.start).filter((row) => !isBlank(row));
  if (body.length === 0) throw new UsageError('it has no rows of data');

  const time = await findTimeColumn(names, body, settings, table.rest && context.allRows);
  const symbolColumns = findSymbolColumns(names, body, time, settings.symbolColumn);
  if (symbolColumns.length === 0 && settings.symbolColumn === undefined) refuseSharedDates(body, time);
  const covariates = (context.covariates ?? []).map((name) => ({
    name,
    column: requireColumn(names, name, 'a covariate'),
  }));
  const taken = [...time.columns, ...symbolColumns, ...covariates.map(({ column }) => column)];
  const { series, leftOut } = settings.column
    ? { series: chosenSeries(names, settings.column, context.oneOfSeveral), leftOut: [] }
    : findSeries({ ...frame, body, taken, long: symbolColumns.length > 0, continues: Boolean(table.rest) });
  if (series.length === 0) {
    throw new UsageError(`no rate column among ${listNames(names, 8)}; name it with --column`);
  }
  for (const one of series) one.name = checkedName(one.name);

  const lastUsed = Math.max(...taken, ...series.map(({ column, ask = 0 }) => Math.max(column, ask)));
  const fewestCells = isRagged(body, time, lastUsed) ? 1 : lastUsed + 1;
  for (const one of spread(series, 20)) refuseMixedScales(one, body);
  const mark = findMark(body, series, settings.decimal, table.separator);
  return {
    ...frame,
    time,
    symbolColumns,
    spellings: usualSpellings(body, symbolColumns, time),
    series,
    covariates,
    mark,
    grouped: settings.decimal !== undefined,
    fewestCells,
    leftOut,
  };
}

/** Some writers drop the empty cells that end a row. Then short rows are common, and no sign of damage. */
function isRagged(body: Row[], time: TimeColumn, lastUsed: number): boolean {
  const short = body.filter((row) => row.length <= lastUsed);
  return (
    short.length > Math.max(1, body.length / 100) &&
    spread(short, 20).filter((row) => isTime(textOf(time.cellOf(row)))).length > 1
  );
}

function chosenSeries(names: string[], wanted: string[], oneOfSeveral: boolean): Series[] {
  const columns = wanted.map((name) => lookUpColumn(names, name));
  const found = columns.filter((column) => column !== undefined);
  if (found.length < (oneOfSeveral ? 1 : wanted.length)) {
    throw noSuchColumn(names, wanted[columns.indexOf(undefined)], '--column');
  }
  return [...new Set(found)].map((column) => ({ name: names[column] || `column ${column + 1}`, column }));
}

function checkedName(name: string): string {
  if (name.includes('\ufffd')) throw otherEncoding(name);
  // Publishers end a long description with the series' code, so both ends are kept.
  const half = tickLimits.symbolLength / 2;
  return name.length > 2 * half ? `${name.slice(0, half - 1)}…${name.slice(-half)}` : name;
}

/** A spreadsheet that is only partly formatted as percentages exports 5.31% in some rows and 0.0531 in others. */
function refuseMixedScales({ name, column }: Series, body: Row[]): void {
  const cells = sampleColumn(body, column)
    .map(textOf)
    .filter((text) => anyNumber(text));
  const marked = cells.filter((text) => text.endsWith('%'));
  const bare = cells.filter((text) => !text.endsWith('%'));
  const largest = Math.max(...bare.map((text) => Math.abs(anyNumber(text))));
  if (bare.length > 0 && mostly(marked, (text) => Math.abs(anyNumber(text)) > 20 * largest)) {
    throw new UsageError(
      `${quote(name)} mixes ${quote(marked[0])} with ${quote(bare[0])}; write the whole column in one unit`,
    );
  }
}

function findMark(
  body: Row[],
  series: Series[],
  given: ReadSettings['decimal'],
  separator?: string,
): DecimalMark {
  if (given) return given === 'comma' ? ',' : '.';
  const cells = spread(series, 20).flatMap(({ column }) => sampleColumn(body, column));
  // Semicolons separate cells where the comma is the decimal mark.
  const mark = decimalMarkOf(cells) ?? (separator === ';' ? ',' : undefined);
  if (mark) return mark;
  const example = cells.map(textOf).find((text) => text.includes(',')) ?? '';
  throw new UsageError(`numbers such as ${quote(example)} are ambiguous; give --decimal comma or point`);
}
