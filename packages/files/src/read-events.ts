import { eventLimits, quote, tickLimits, UsageError } from '@driftline/schema';
import { isBlank, nameOf, type Row, textOf } from './cells/cell.ts';
import { datePart } from './cells/times.ts';
import type { Input } from './formats/bytes.ts';
import { rejoin } from './formats/look-ahead.ts';
import { openTable } from './formats/open-table.ts';
import { blaming, sizeOf } from './input.ts';
import { NeedsOption } from './needs-option.ts';
import { type EventColumns, findEventColumns } from './table/event-columns.ts';
import { named } from './table/names.ts';
import { findTimeColumn } from './table/time-column.ts';

/** Rows that may lie above the header. */
const LONGEST_TITLE = 200;

/** One row of a table of events. `time` is epoch milliseconds, and a date alone is at 00:00 UTC. */
export interface TableEvent {
  time: number;
  kind: string;
  symbol?: string;
}

interface Line {
  row: Row;
  line: number;
}

/**
 * Reads a table of events, with `date` or `time`, `kind` and optionally `symbol`, for the `events` option.
 * It takes the formats and date spellings of a rate file. No event is passed over:
 * a bad row throws a UsageError that names the file and the line.
 */
export async function readEvents(path: string): Promise<TableEvent[]> {
  if (path === '-') throw new UsageError('events must come from a file: standard input is kept for rates');
  const reading = new AbortController();
  try {
    const { columns, lines } = await readLines({ path, size: await sizeOf(path), signal: reading.signal });
    return lines.length > 0 ? await eventsOf(lines, columns) : [];
  } catch (error) {
    return blaming(path)(error instanceof NeedsOption ? new UsageError(error.withoutOptions) : error);
  } finally {
    reading.abort();
  }
}

/** The header, and the rows under it that should each be an event. It stops reading at the first one too many. */
async function readLines(input: Input): Promise<{ columns: EventColumns; lines: Line[] }> {
  const table = await openTable(input, {});
  let columns = table.columns && findEventColumns(table.columns);
  const lines: Line[] = [];
  for await (const { rows, firstLine } of rejoin(table)) {
    for (const [index, row] of rows.entries()) {
      if (isBlank(row)) continue;
      if (!columns) columns = findEventColumns(row);
      else if (!isRemark(row) && !columns.isHeader(row)) lines.push({ row, line: firstLine + index });
      if (lines.length > eventLimits.events)
        throw new UsageError(`line ${firstLine + index}: over the limit of ${eventLimits.events} events`);
    }
    if (!columns && firstLine + rows.length > LONGEST_TITLE) break;
  }
  if (!columns) throw new UsageError('no row names the columns; start it with a header such as date,kind');
  return { columns, lines };
}

/** A comment, or a line such as "Source: …" that stands alone. */
function isRemark([first, ...others]: Row): boolean {
  const text = textOf(first);
  return (
    /^#(?!\w+[!?]?$|N\/A$|#)/.test(text) || (isBlank(others) && named('metadata', text.split(/[ :]/)[0]))
  );
}

/** Whether a date has its day and year. A rate file may take "Mar 18" for March 2018; a calendar means the 18th. */
function isWhole(time: string): boolean {
  const date = datePart(time);
  return /\d{5}/.test(date) || (date.match(/\d+|\p{L}{3,}/gu)?.length ?? 0) >= 3;
}

async function eventsOf(lines: Line[], columns: EventColumns): Promise<TableEvent[]> {
  const times = lines.map(({ row }) => [columns.timeOf(row)]);
  const readTime = (await findTimeColumn(['time'], times, [0], {})).reader();
  const kinds = new Set<string>();

  return lines.map(({ row, line }, index) => {
    const refuse = (problem: string): never => {
      throw new UsageError(`line ${line}: ${problem}`);
    };
    if (!isBlank(row.slice(columns.count)))
      refuse(`${row.length} cells where the table has ${columns.count}`);
    const [cell] = times[index];
    const written = textOf(cell);
    if (written === '') refuse('it has no date');
    const time = readTime(cell);
    if (Number.isNaN(time) || !isWhole(written))
      refuse(`${quote(written)} is not a date or time; write it as 2024-03-01, or 2024-03-01T14:00-05:00`);

    const kind = nameOf(row[columns.kind]).toLowerCase();
    const symbol = nameOf(row[columns.symbol]);
    if (kind === '') refuse('it has no kind');
    for (const name of [kind, symbol]) {
      if (name.length > tickLimits.symbolLength)
        refuse(`${quote(name)} is over the limit of ${tickLimits.symbolLength} characters`);
    }
    if (kinds.add(kind).size > eventLimits.kinds)
      refuse(
        `${quote(kind)} is over the limit of ${eventLimits.kinds} kinds; give like events one kind, such as cpi`,
      );
    return symbol ? { time, kind, symbol } : { time, kind };
  });
}
