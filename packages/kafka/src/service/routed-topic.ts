/**
 * The routed topic's records. Partition N holds ticks that partition N needs and that came on another, in the order in
 * which they came there. The key is that other partition's number, and the value has a row for each tick:
 *
 *   [SYMBOL,TIME,RATE,OFFSET,TIMESTAMP,KEYED,COVARIATES?]
 *
 * Offset, timestamp and whether it had a key are those of the tick's record in the ticks topic.
 */
import type { Tick } from '@driftline/schema';
import type { LogRecord } from '../wire/record-batches.ts';
import type { OutputRecord } from '../wire/writer.ts';
import { packRows, unpackRows } from './json-rows.ts';

type Row = [string, number, number, number, number, 0 | 1, Tick['covariates']?];

/** A tick, with what is known of the record that it came in. */
export interface Arrival {
  tick: Tick;
  offset: number;
  timestamp: number;
  keyed: boolean;
}

/** The records that carry ticks from the partition `source`. */
export function routedRecords(source: number, arrivals: Arrival[]): OutputRecord[] {
  const rows = arrivals.map(({ tick, offset, timestamp, keyed }) => {
    const row: Row = [tick.symbol, tick.time, tick.rate, offset, timestamp, keyed ? 1 : 0];
    if (tick.covariates) row.push(tick.covariates);
    return row;
  });
  return Array.from(packRows(rows), (value) => ({ key: String(source), value }));
}

/** The partition that a routed record came from. */
export const sourceOf = ({ key }: LogRecord): number => Number(String(key));

/** The ticks of a routed record, each with its origin in `ticksTopic`. */
export function arrivalsOf(record: LogRecord, ticksTopic: string): Arrival[] {
  const source = `${ticksTopic}/${sourceOf(record)}`;
  const rows = unpackRows<Row>(record.text, 'a routed record');
  return rows.map(([symbol, time, rate, offset, timestamp, keyed, covariates]) => ({
    tick: { symbol, time, rate, covariates, origin: { source, position: offset } },
    offset,
    timestamp,
    keyed: keyed === 1,
  }));
}
