/**
 * The routed topic's records. Partition N holds ticks that partition N needs and that came on another, in the order in
 * which they came there. The key is that other partition's number, and the value has a row for each tick:
 *
 *   [SYMBOL,TIME,RATE,[OFFSET,TIMESTAMP,KEYED],DETAILS?]
 *
 * Offset, timestamp and whether it had a key are those of the tick's record in the ticks topic. What the members
 * of partition N's baskets forward to them has the key -1, whichever partition it comes from.
 */
import type { Tick } from '@driftline/schema';
import type { LogRecord } from '../wire/records.ts';
import type { OutputRecord } from '../wire/writer.ts';
import { packRows, unpackRows } from './json-rows.ts';
import { rowOf, tickOf, type TickRow } from './tick-rows.ts';

type Row = TickRow<[offset: number, timestamp: number, keyed: 0 | 1]>;

/** A tick, with what is known of the record that it came in. */
export interface Arrival {
  tick: Tick;
  offset: number;
  timestamp: number;
  keyed: boolean;
}

/** The records that carry ticks from the partition `source`. */
export function routedRecords(source: number, arrivals: Arrival[]): OutputRecord[] {
  const rows = arrivals.map(({ tick, offset, timestamp, keyed }): Row =>
    rowOf(tick, [offset, timestamp, keyed ? 1 : 0]),
  );
  return Array.from(packRows(rows), (value) => ({ key: String(source), value }));
}

/** The source of forwarded ticks, and their offset. They lie in no partition of the ticks topic, and wait for none. */
export const FORWARDED = -1;

export function forwardedRecords(ticks: Tick[]): OutputRecord[] {
  return routedRecords(
    FORWARDED,
    ticks.map((tick) => ({ tick, offset: FORWARDED, timestamp: 0, keyed: true })),
  );
}

/** The partition that a routed record came from. */
export const sourceOf = ({ key }: LogRecord): number => Number(String(key));

/** The ticks of a routed record, each with its origin in `ticksTopic`. */
export function arrivalsOf(record: LogRecord, ticksTopic: string): Arrival[] {
  const source = `${ticksTopic}/${sourceOf(record)}`;
  return unpackRows<Row>(record.text, 'a routed record').map((row) => {
    const [offset, timestamp, keyed] = row[3];
    return { tick: tickOf(row, { source, position: offset }), offset, timestamp, keyed: keyed === 1 };
  });
}
