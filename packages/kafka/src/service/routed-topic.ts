/**
 * The routed topic's records. Partition N holds ticks that partition N needs and that came on another, in the order in
 * which they came there. The key is that other partition's number, and the value is JSON:
 *
 *   {"version":1,"ticks":[[SYMBOL,TIME,RATE,OFFSET,TIMESTAMP,KEYED,COVARIATES?],…]}
 *
 * Offset, timestamp and whether it had a key are those of the tick's record in the ticks topic.
 */
import type { Tick } from '@driftline/schema';
import type { LogRecord } from '../wire/record-batches.ts';
import type { OutputRecord } from '../wire/writer.ts';

const VERSION = 1;
/** A record is closed at this many characters, which fits any usual limit on a batch. */
const RECORD_LENGTH = 16_000;

type Row = [string, number, number, number, number, 0 | 1, Tick['covariates']?];

/** A tick, with what is known of the record that it came in. */
export interface Arrival {
  tick: Tick;
  offset: number;
  timestamp: number;
  keyed: boolean;
}

/** The records that carry ticks from the partition `source`. */
export function* routedRecords(
  source: number,
  arrivals: Arrival[],
): Generator<OutputRecord & { value: string }> {
  for (let next = 0; next < arrivals.length;) {
    const rows: string[] = [];
    for (let length = 0; next < arrivals.length && length < RECORD_LENGTH; next++) {
      const { tick, offset, timestamp, keyed } = arrivals[next];
      const row: Row = [tick.symbol, tick.time, tick.rate, offset, timestamp, keyed ? 1 : 0];
      if (tick.covariates) row.push(tick.covariates);
      length += rows[rows.push(JSON.stringify(row)) - 1].length;
    }
    yield { key: String(source), value: `{"version":${VERSION},"ticks":[${rows.join()}]}` };
  }
}

/** The partition that a routed record came from. */
export const sourceOf = ({ key }: LogRecord): number => Number(String(key));

/** The ticks of a routed record, each with its origin in `ticksTopic`. */
export function arrivalsOf(record: LogRecord, ticksTopic: string): Arrival[] {
  const { version, ticks } = JSON.parse(record.text) as { version: number; ticks: Row[] };
  if (version !== VERSION)
    throw new Error(`routed ticks have version ${version}; this release reads ${VERSION}`);
  const source = `${ticksTopic}/${sourceOf(record)}`;
  return ticks.map(([symbol, time, rate, offset, timestamp, keyed, covariates]) => ({
    tick: { symbol, time, rate, covariates, origin: { source, position: offset } },
    offset,
    timestamp,
    keyed: keyed === 1,
  }));
}
