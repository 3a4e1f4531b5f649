import type { Origin, Reject, Tick } from '@driftline/schema';
import type { Fetched } from '../wire/fetch.ts';
import type { LogRecord } from '../wire/records.ts';
import { letterOfRecord } from './dead-letters.ts';
import { type Cursor, type MergeBounds, type Position, ticksTakenAt } from './position.ts';
import { arrivalsOf, sourceOf } from './routed-topic.ts';
import { NO_KEY, SLICE, type Slice } from './slices.ts';
import { parseRecord } from './tick-records.ts';
import { inTimeOrder } from './time-order.ts';

/** A merge ends at the first new timestamp after this many items, and in any case at twice as many. */
const MERGE_SIZE = 100_000;
/** A record of this many bytes counts as one item more, for it is held too. */
const ITEM_BYTES = 256;

/** A tick on its way into a merge or, without one, what a record of our own partition held besides. */
export interface Item extends Cursor {
  source: number;
  tick?: Tick;
  rejects?: Reject[];
  /** Of its record in the ticks topic. */
  timestamp: number;
  keyed: boolean;
  /** That record, if it is on our own partition. */
  record?: LogRecord;
}

/** One partition's ticks, in the order in which they came there. An item's cursor is where to go on if it is not taken. */
export class Stream {
  private items: Item[] = [];
  private next = 0;

  constructor(private readonly batches: AsyncIterator<Item[]>) {}

  get head(): Item | undefined {
    return this.items[this.next];
  }

  /** Drops the head. It gives a promise only if it must fetch. */
  advance(): Promise<void> | undefined {
    return ++this.next < this.items.length ? undefined : this.fill();
  }

  async fill(): Promise<void> {
    for (this.items = [], this.next = 0; this.items.length === 0;) {
      const batch = await this.batches.next();
      if (batch.done) return;
      this.items = batch.value;
    }
  }
}

/** The ticks of our own symbols on our own partition, from `start` on. */
export async function* ownItems(
  fetches: AsyncIterable<Fetched>,
  start: Position,
  isOwn: (symbol: string) => boolean,
): AsyncGenerator<Item[]> {
  for await (const { partition: source, records } of fetches) {
    const items: Item[] = [];
    const place = `${start.topic}/${source}`;
    for (const record of records) {
      const { offset, timestamp, isKeyed: keyed } = record;
      const { ticks, rejects } = parseRecord(record, { source: place, position: offset });
      const first = ticksTakenAt(start, offset);
      if (rejects.length > 0 && first === 0)
        items.push({ offset, ticksTaken: 0, source, rejects, timestamp, keyed, record });
      for (let ticksTaken = first; ticksTaken < ticks.length; ticksTaken++) {
        const tick = ticks[ticksTaken];
        if (isOwn(tick.symbol)) items.push({ offset, ticksTaken, source, tick, timestamp, keyed, record });
      }
    }
    yield items;
  }
}

/** The ticks that `source` routed to us, from `start` on. */
export async function* routedItems(
  fetches: AsyncIterable<LogRecord[]>,
  { source, topic, start }: { source: number; topic: string; start: Cursor },
): AsyncGenerator<Item[]> {
  for await (const records of fetches) {
    for (const record of records) {
      if (sourceOf(record) !== source) continue;
      const { offset } = record;
      yield arrivalsOf(record, topic)
        .map(({ tick, timestamp, keyed }, ticksTaken) => ({
          offset,
          ticksTaken,
          source,
          tick,
          timestamp,
          keyed,
        }))
        .slice(ticksTakenAt(start, offset));
    }
  }
}

/**
 * Takes whole records from the streams in the order of their timestamps: `size` items if that is given, else until no
 * stream's head `isDue` or the merge is full. It never parts two records of one timestamp, whose order only their
 * ticks' times can tell.
 */
export async function gather(
  streams: Stream[],
  { size, isDue }: { size?: number; isDue: (item: Item) => boolean },
): Promise<Item[]> {
  await Promise.all(streams.map((stream) => stream.fill()));
  const items: Item[] = [];
  let [weight, latest] = [0, -Infinity];
  while (items.length !== size) {
    let oldest: Stream | undefined;
    for (const stream of streams)
      if (stream.head && stream.head.timestamp < (oldest?.head?.timestamp ?? Infinity)) oldest = stream;
    const item = oldest?.head;
    if (!oldest || !item) break;

    const last = items.at(-1);
    if (size === undefined && !(item.record && item.record === last?.record)) {
      const isWanted = item.timestamp <= latest || streams.some(({ head }) => head && isDue(head));
      if (!isWanted || weight >= MERGE_SIZE * (item.timestamp === last?.timestamp ? 2 : 1)) break;
      weight += (item.record?.size ?? 0) / ITEM_BYTES;
    }
    weight++;
    if (isDue(item)) latest = Math.max(latest, item.timestamp);
    items.push(item);
    const filling = oldest.advance();
    if (filling) await filling;
  }
  return items;
}

function detourOf(items: Item[], partition: number, origin?: Origin): string | undefined {
  const item = items.find(({ tick }) => tick?.origin === origin);
  if (item?.keyed === false) return NO_KEY;
  return item && item.source !== partition
    ? `it was routed from partition ${item.source} to ${partition}`
    : undefined;
}

/** A merge's items in slices, from where `start` left off. The last slice ends at `end`. */
export function* mergedSlices(
  gathered: Item[],
  {
    partition,
    bounds,
    start,
    end,
  }: { partition: number; bounds: MergeBounds; start: Position; end: Position },
): Generator<Slice> {
  const ordered = inTimeOrder(gathered);
  let taken = start.merging?.taken ?? 0;
  do {
    const items = ordered.slice(taken, (taken += SLICE));
    yield {
      ticks: items.flatMap(({ tick }) => tick ?? []),
      rejects: items.flatMap(({ rejects }) => rejects ?? []),
      letters: items.flatMap(({ record, rejects }) =>
        record && rejects ? letterOfRecord(record, rejects) : [],
      ),
      records: [...new Set(items.flatMap(({ record }) => record ?? []))],
      detourOf: (origin) => detourOf(items, partition, origin),
      position: taken < ordered.length ? { ...start, merging: { ...bounds, taken } } : end,
    };
  } while (taken < ordered.length);
}
