import { quote, UsageError } from '@driftline/schema';
import { isBlank, type Row, type RowBlock, textOf } from '../cells/cell.ts';
import { anyNumber, type DecimalMark, decimalMarkOf } from '../cells/numbers.ts';
import { isTime } from '../cells/times.ts';
import type { Table } from '../formats/table.ts';
import type { ReadSettings } from '../options.ts';
import { findContractColumns } from './contracts.ts';
import { findFrame, type Frame } from './header.ts';
import { findLabelColumn, shortened } from './labels.ts';
import { listNames, lookUpColumn, noSuchColumn, requireColumn } from './names.ts';
import type { TableSample } from './number-columns.ts';
import { findRowKeys, type RowKeys } from './row-keys.ts';
import { best, mostly, sampleColumn, spread } from './sample.ts';
import { findSeries, type FoundSeries, givenSeries, type Series } from './series.ts';
import { usualSpellings } from './symbol-columns.ts';
import { findTimeColumn, type TimeColumn } from './time-column.ts';

const MARKS = { comma: ',', point: '.' } as const;

/** Series that share a column of times. */
export interface Part {
  time: TimeColumn;
  series: Series[];
  /** The range of its columns, if other tables lie beside it. */
  span?: { from: number; to: number };
  /** A row with fewer cells has lost some, so that the rest may be in the wrong columns. */
  fewestCells: number;
}

/** Everything needed to turn a table's rows into ticks. */
export interface Layout
  extends Frame, Pick<RowKeys, 'symbolColumns' | 'vintage'>, Pick<FoundSeries, 'leftOut' | 'nearPar'> {
  /** One, unless tables lie side by side. */
  parts: Part[];
  /** In a long table, the column that describes each symbol. */
  labelColumn?: number;
  /** Symbols that stand for another spelling. */
  spellings: Map<string, string>;
  covariates: { name: string; column: number }[];
  mark: DecimalMark;
  /** Whether the other mark alone separates thousands, as it does when the user has named the decimal mark. */
  grouped: boolean;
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

  const allRows = table.rest && context.allRows;
  const { time, symbolColumns, vintage, spans } = await findRowKeys(names, body, settings, allRows);
  const covariates = (context.covariates ?? []).map((name) => ({
    name,
    column: requireColumn(names, name, 'a covariate'),
  }));
  const shared = [...symbolColumns, ...covariates.map(({ column }) => column), ...(vintage?.columns ?? [])];
  const taken = [...time.columns, ...spans.flatMap(({ dateColumns }) => dateColumns), ...shared];
  const contracts = settings.futures ? findContractColumns(names, body, symbolColumns, taken) : [];
  const given = settings.decimal && MARKS[settings.decimal];
  const sample: TableSample = {
    ...frame,
    body,
    time,
    symbolColumns,
    taken: [...taken, ...contracts],
    continues: Boolean(table.rest),
    mark: given,
    separator: table.separator,
  };
  const { series, ...remarks } = settings.column
    ? givenSeries(sample, chosenColumns(frame, settings.column, context.oneOfSeveral), settings.futures)
    : findSeries(sample, settings.futures);
  if (series.length === 0) {
    throw new UsageError(`no rate column among ${listNames(names, 8)}; name it with --column`);
  }
  for (const one of series) {
    one.name = shortened(one.name);
    one.contract = best(contracts, (column) => [-Math.abs(column - one.column)]);
  }
  for (const one of spread(series, 20)) refuseMixedScales(one, body);

  const partOf = (time: TimeColumn, series: Series[], rows: Row[], span?: Part['span']): Part => {
    const lastUsed = Math.max(
      ...time.columns,
      ...shared,
      ...series.map(({ column, ask = 0 }) => Math.max(column, ask)),
    );
    return { time, series, span, fewestCells: isRagged(rows, time, lastUsed) ? 1 : lastUsed + 1 };
  };
  const parts = spans.length > 0 ? [] : [partOf(time, series, body)];
  for (const span of spans) {
    const { dateColumns, from, to } = span;
    const own = series.filter(({ column }) => column >= from && column < to);
    if (own.length === 0) continue;
    if (covariates.some(({ column }) => column < from || column >= to))
      throw new UsageError(
        `${quote(own[0].name)} and a covariate have different date columns; give them one`,
      );
    const rows = body.filter((row) => textOf(row[dateColumns[0]]) !== '');
    parts.push(partOf(await findTimeColumn(names, rows, dateColumns, settings, allRows), own, rows, span));
  }
  return {
    ...frame,
    ...remarks,
    parts,
    symbolColumns,
    vintage,
    labelColumn: findLabelColumn(names, body, symbolColumns),
    spellings: usualSpellings(body, symbolColumns, time),
    covariates,
    mark: given ?? findMark(body, series, table.separator),
    grouped: given !== undefined,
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

function chosenColumns({ names, labels }: Frame, wanted: string[], oneOfSeveral: boolean): number[] {
  const columns = wanted.map((name) => lookUpColumn(names, name, labels));
  const found = columns.filter((column) => column !== undefined);
  if (found.length < (oneOfSeveral ? 1 : wanted.length)) {
    throw noSuchColumn(names, wanted[columns.indexOf(undefined)], '--column', labels);
  }
  return [...new Set(found)];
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

function findMark(body: Row[], series: Series[], separator?: string): DecimalMark {
  const cells = spread(series, 20).flatMap(({ column }) => sampleColumn(body, column));
  // Semicolons separate cells where the comma is the decimal mark.
  const mark = decimalMarkOf(cells) ?? (separator === ';' ? ',' : undefined);
  if (mark) return mark;
  const example = cells.map(textOf).find((text) => text.includes(',')) ?? '';
  throw new UsageError(`numbers such as ${quote(example)} are ambiguous; give --decimal comma or point`);
}
