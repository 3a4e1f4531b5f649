// The columns that say which observation a row is: its time, its symbol and its vintage.
import { quote, UsageError } from '@driftline/schema';
import { type Row, type RowBlock, textOf } from '../cells/cell.ts';
import { datePart, isTime } from '../cells/times.ts';
import type { ReadSettings } from '../options.ts';
import { joinsContracts } from './contracts.ts';
import { type DateColumns, findDateColumns, holdsTimes } from './date-columns.ts';
import { named, requireColumn } from './names.ts';
import { sampleColumn } from './sample.ts';
import { findSpans, settlesAfter, type Span } from './side-by-side.ts';
import { findSymbolColumns, refuseMergedSymbols, refuseSharedDates, symbolCell } from './symbol-columns.ts';
import { findTimeColumn, type TimeColumn } from './time-column.ts';
import { findStamp, revises, type Stamp } from './vintages.ts';

/** Other dates that are tried as a stamp. */
const MOST_STAMPS = 3;

export interface RowKeys {
  time: TimeColumn;
  symbolColumns: number[];
  /** Orders the rows of one time and symbol. */
  vintage?: Stamp;
  /** Tables that lie side by side, each with its own time. */
  spans: Span[];
}

/** `allRows` is given if the table goes on below `body`, and can be read again. */
export async function findRowKeys(
  names: string[],
  body: Row[],
  settings: ReadSettings,
  allRows?: () => AsyncIterable<RowBlock>,
): Promise<RowKeys> {
  const { main, others } = settings.dateColumn
    ? givenDateColumns(names, body, settings.dateColumn)
    : findDateColumns(names, body, settings.dateFormat !== undefined);
  const chosen = await findTimeColumn(names, body, main, settings, allRows);
  const stamps: TimeColumn[] = [];
  for (const columns of others.filter(([date]) => mayBeStamp(names[date])).slice(0, MOST_STAMPS)) {
    // A column that is seldom filled may leave its own order of day and month open.
    const dateOrder = settings.dateOrder ?? chosen.inferredOrder;
    await findTimeColumn(names, body, columns, { ...settings, dateOrder }).then(
      (stamp) => stamps.push(stamp),
      (error: unknown) => {
        if (!(error instanceof UsageError)) throw error;
      },
    );
  }
  const { time, stamp } = findStamp(names, body, chosen, stamps);

  let symbolColumns = findSymbolColumns(names, body, time, settings.symbolColumn);
  if (settings.futures && settings.symbolColumn === undefined)
    symbolColumns = symbolColumns.filter(
      (column) => !(named('contract', names[column]) && joinsContracts(column, body, time, settings.symbol)),
    );
  const keyOf = (row: Row): string => `${textOf(time.cellOf(row))}${textOf(symbolCell(row, symbolColumns))}`;
  if (stamp && revises(body, keyOf, stamp)) {
    const cellOf = (row: Row): string => `${textOf(time.cellOf(row))} ${textOf(stamp.cellOf(row))}`;
    // Revisions hide that a column tells the rows of one time apart.
    const stamped = { columns: [...time.columns, ...stamp.columns], cellOf };
    const more = findSymbolColumns(names, body, stamped, settings.symbolColumn);
    if (more.length > symbolColumns.length) symbolColumns = more;
    return { time, symbolColumns, vintage: stamp, spans: [] };
  }

  const spans = findSpans(
    names,
    body,
    [main, ...others],
    allRows !== undefined && symbolColumns.length === 0,
  );
  const [first, second] = spans.map(({ dateColumns }) => dateColumns[0]);
  const dating = (column: number): TimeColumn | undefined =>
    [chosen, ...stamps].find(({ columns }) => columns[0] === column);
  if (spans.length > 0 && (symbolColumns.length > 0 || settlesAfter(dating(second), dating(first), body))) {
    throw new UsageError(
      `columns ${first + 1} and ${second + 1} (${quote(names[second])}) each date their own rates; choose with --date-column${symbolColumns.length > 0 ? ', --symbol-column' : ''} and --column`,
    );
  }
  if (symbolColumns.length === 0 && settings.symbolColumn === undefined) refuseSharedDates(body, time);
  refuseMergedSymbols(body, symbolColumns, time);
  // The revisions of a long file of fixings may all lie further down.
  const opening = textOf(time.cellOf(body[0]));
  const isDated = isTime(opening) && datePart(opening) === opening;
  const mayRevise = allRows && isDated && stamp && named('vintage', names[stamp.columns[0]]);
  return { time, symbolColumns, vintage: mayRevise ? stamp : undefined, spans };
}

/** Beside the columns that the user has named, another date counts only if it is called a vintage. */
function givenDateColumns(names: string[], body: Row[], given: string[]): DateColumns {
  const main = given.map((name) => requireColumn(names, name, '--date-column'));
  const isStamp = (column: number): boolean =>
    !main.includes(column) && named('vintage', names[column]) && holdsTimes(sampleColumn(body, column));
  return { main, others: [...names.keys()].filter(isStamp).map((column) => [column]) };
}

function mayBeStamp(name: string): boolean {
  return named('vintage', name) || !named('otherTime', name);
}
