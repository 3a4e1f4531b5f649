// The columns that say which observation a row is: its time, its symbol and its vintage.
import { quote, UsageError } from '@driftline/schema';
import { type Row, type RowBlock, textOf } from '../cells/cell.ts';
import { datePart, isTime } from '../cells/times.ts';
import type { ReadSettings } from '../options.ts';
import { findDateColumns, holdsTimes } from './date-columns.ts';
import { named, requireColumn } from './names.ts';
import { sampleColumn } from './sample.ts';
import { findSpans, type Span } from './side-by-side.ts';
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
  const given = settings.dateColumn?.map((name) => requireColumn(names, name, '--date-column'));
  const { main, others } = given
    ? {
        main: given,
        others: names.flatMap((name, at) =>
          named('vintage', name) && !given.includes(at) && holdsTimes(sampleColumn(body, at)) ? [[at]] : [],
        ),
      }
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
  const keyOf = (row: Row): string => `${textOf(time.cellOf(row))}${textOf(symbolCell(row, symbolColumns))}`;
  if (stamp && revises(body, keyOf, stamp)) {
    const cellOf = (row: Row): string => `${textOf(time.cellOf(row))} ${textOf(stamp.cellOf(row))}`;
    symbolColumns = findSymbolColumns(
      names,
      body,
      { columns: [...time.columns, ...stamp.columns], cellOf },
      settings.symbolColumn,
    );
    return { time, symbolColumns, vintage: stamp, spans: [] };
  }

  const spans = findSpans(
    names,
    body,
    [main, ...others],
    allRows !== undefined && symbolColumns.length === 0,
  );
  if (spans.length > 0 && symbolColumns.length > 0) {
    const [first, second] = spans.map(({ dateColumns }) => dateColumns[0]);
    throw new UsageError(
      `columns ${first + 1} and ${second + 1} (${quote(names[second])}) each date their own rates; choose with --date-column, --symbol-column and --column`,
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

function mayBeStamp(name: string): boolean {
  return named('vintage', name) || !named('otherTime', name);
}
