import { addTickRecord, type Origin, type Reject, type Tick, type TickBatch } from '@driftline/schema';
import { MAX_BATCH_BYTES } from '../wire/decompress.ts';
import type { Fetched } from '../wire/fetch.ts';
import type { LogRecord } from '../wire/record-batches.ts';
import type { OutputRecord } from '../wire/writer.ts';
import { letterOfRecord, MAX_RECORD_BYTES } from './dead-letters.ts';
import type { Position } from './state-topic.ts';

/** Each tick can make an estimate due, so this bounds the work between two heartbeats, and a transaction's size. */
const SLICE = 256;

/** A stretch of input after which a commit may come. */
export interface Slice {
  ticks: Tick[];
  /** What could not be read as ticks, and its dead letters. */
  rejects: Reject[];
  letters: OutputRecord[];
  /** The records that begin in it. */
  records: LogRecord[];
  /** Where it ends. */
  position: Position;
}

function parse(record: LogRecord, origin: Origin): TickBatch {
  const batch: TickBatch = { ticks: [], rejects: [] };
  const refuse = (reason: Reject['reason'], message: string): unknown =>
    batch.rejects.push({ reason, message, origin });
  if (record.oversized) refuse('too-large', `a batch that unpacks to more than ${MAX_BATCH_BYTES} bytes`);
  else if (record.size > MAX_RECORD_BYTES)
    refuse('too-large', `${record.size} bytes; the limit is ${MAX_RECORD_BYTES}`);
  else if (record.size < 0) refuse('unreadable', 'a tombstone');
  else addTickRecord(batch, record.text, origin);
  return batch;
}

/** Parses a fetch from `start` on. A long array is split, so a slice may end inside a record. */
export function* slicesOf({ partition, records, next, epoch }: Fetched, start: Position): Generator<Slice> {
  const source = `${start.topic}/${partition}`;
  let slice: Omit<Slice, 'position'> = { ticks: [], rejects: [], letters: [], records: [] };
  const cut = (offset: number, ticksTaken: number): Slice => {
    const whole = { ...slice, position: { ...start, offset, ticksTaken, epoch } };
    slice = { ticks: [], rejects: [], letters: [], records: [] };
    return whole;
  };

  for (const record of records) {
    const { offset } = record;
    const { ticks, rejects } = parse(record, { source, position: offset });
    let taken = offset === start.offset ? start.ticksTaken : 0;
    slice.records.push(record);
    // A record's rejects go with its first tick.
    if (rejects.length > 0 && taken === 0) {
      for (const reject of rejects) slice.rejects.push(reject);
      slice.letters.push(letterOfRecord(record, rejects));
    }
    while (taken < ticks.length) {
      slice.ticks.push(ticks[taken++]);
      if (slice.ticks.length === SLICE && taken < ticks.length) yield cut(offset, taken);
    }
    if (slice.ticks.length + slice.rejects.length >= SLICE) yield cut(offset + 1, 0);
  }
  yield cut(next, next === start.offset ? start.ticksTaken : 0);
}
