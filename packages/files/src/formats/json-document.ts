import { quote, UsageError } from '@driftline/schema';
import type { RowBlock } from '../cells/cell.ts';
import type { ReadSettings } from '../options.ts';
import { mostly, spread } from '../table/sample.ts';
import { type RecordBatch, streamRecords } from './json-stream.ts';
import { areTicks, columnsOf, isObject, recordRows, refuseNewSeries } from './json.ts';
import { lookAhead, mapStream } from './look-ahead.ts';
import type { Table } from './table.ts';

/** The records, or else the characters, from which the columns are known. */
const HEAD = { records: 100_000, size: 16 * 2 ** 20 };
/** Fewer records than this are read even if they are empty. */
const MOST_EMPTY = 1000;

/** One JSON value that holds an array of ticks, records or rows, at any depth. */
export async function openDocument(texts: AsyncIterable<string>, settings: ReadSettings): Promise<Table> {
  // Ticks have no columns to find.
  const shareOfHead = ({ records, size }: RecordBatch): number =>
    areTicks(records, settings) ? 1 : Math.max(records.length / HEAD.records, size / HEAD.size);
  const batches = await lookAhead(streamRecords(texts), shareOfHead, 1);
  const first = batches.head.flatMap(({ records }) => records);
  if (first.length === 0)
    throw new UsageError('it is JSON without an array of records; from pandas, use orient="table"');
  const tickRecords = areTicks(first, settings);
  const columns = tickRecords ? undefined : columnsOf(first);

  let nextLine = 1;
  function toBlock({ records }: RecordBatch): RowBlock {
    const firstLine = nextLine;
    nextLine += records.length;
    refuseEmptyRecords(records, firstLine);
    if (tickRecords) return { rows: [], records, firstLine };
    if (firstLine > first.length && !settings.column) refuseNewSeries(records, columns);
    return {
      rows: recordRows(records, columns),
      firstLine,
      source: (index) => JSON.stringify(records[index]),
    };
  }
  const { path } = batches.head[0];
  const format = path.length > 1 ? `JSON, at ${quote(path.join('.'))}` : 'JSON';
  return { format, tickRecords, columns, ...mapStream(batches, toBlock) };
}

/** They would pass for blank rows, and a small gzip can hold tens of millions. */
function refuseEmptyRecords(records: unknown[], first: number): void {
  const isEmpty = (record: unknown): boolean => !isObject(record) || Object.keys(record).length === 0;
  if (records.length > MOST_EMPTY && mostly(spread(records, 100), isEmpty))
    throw new UsageError(`most of its records from number ${first} on are empty`);
}
