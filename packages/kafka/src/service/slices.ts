import type { Origin, Reject, Tick } from '@driftline/schema';
import type { Fetched } from '../wire/fetch.ts';
import type { LogRecord } from '../wire/records.ts';
import type { OutputRecord } from '../wire/writer.ts';
import { letterOfRecord } from './dead-letters.ts';
import { type Position, ticksTakenAt } from './position.ts';
import { parseRecord } from './tick-records.ts';

/** Each tick can make an estimate due, so this bounds the work between two heartbeats, and a transaction's size. */
export const SLICE = 256;

export const NO_KEY =
  "its record has no key, and only a key keeps a symbol's ticks in order across partitions";

/** A stretch of input after which a commit may come. */
export interface Slice {
  ticks: Tick[];
  /** What could not be read as ticks, and its dead letters. */
  rejects: Reject[];
  letters: OutputRecord[];
  /** The records that begin in it. */
  records: LogRecord[];
  /** What, on its way here, may have made a tick late. */
  detourOf?: (origin?: Origin) => string | undefined;
  /** Where it ends. */
  position: Position;
}

/** The ticks of our own symbols in a fetch, from `start` on. A long array is split, so a slice may end inside a record. */
export function* slicesOf(
  { partition, records, next }: Fetched,
  start: Position,
  isOwn: (symbol: string) => boolean,
): Generator<Slice> {
  const source = `${start.topic}/${partition}`;
  let slice: Omit<Slice, 'position'> = { ticks: [], rejects: [], letters: [], records: [] };
  let keyless: Set<number> | undefined;
  const detourOf = (origin?: Origin): string | undefined => {
    keyless ??= new Set(records.filter(({ isKeyed }) => !isKeyed).map(({ offset }) => offset));
    return origin?.source === source && keyless.has(origin.position) ? NO_KEY : undefined;
  };
  const cut = (offset: number, ticksTaken: number): Slice => {
    const whole = { detourOf, ...slice, position: { ...start, offset, ticksTaken } };
    slice = { ticks: [], rejects: [], letters: [], records: [] };
    return whole;
  };

  for (const record of records) {
    const { offset } = record;
    const { ticks, rejects } = parseRecord(record, { source, position: offset });
    let taken = ticksTakenAt(start, offset);
    slice.records.push(record);
    // A record's rejects go with its first tick.
    if (rejects.length > 0 && taken === 0) {
      for (const reject of rejects) slice.rejects.push(reject);
      slice.letters.push(letterOfRecord(record, rejects));
    }
    while (taken < ticks.length) {
      const tick = ticks[taken++];
      if (isOwn(tick.symbol)) slice.ticks.push(tick);
      if (slice.ticks.length === SLICE && taken < ticks.length) yield cut(offset, taken);
    }
    if (slice.ticks.length + slice.rejects.length >= SLICE) yield cut(offset + 1, 0);
  }
  yield cut(next, ticksTakenAt(start, next));
}
