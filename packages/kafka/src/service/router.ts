import { formatTick, type Reject } from '@driftline/schema';
import { groupBy } from '../group-by.ts';
import type { Fetched } from '../wire/fetch.ts';
import type { OutputRecord } from '../wire/writer.ts';
import { lettersOfTicks } from './dead-letters.ts';
import { type Position, ticksTakenAt } from './position.ts';
import { type Arrival, routedRecords } from './routed-topic.ts';
import type { SymbolClaims } from './symbol-claims.ts';
import { parseRecord, withOtherSymbols } from './tick-records.ts';

/** What leaves a partition, of one stretch of its ticks. */
export interface Routing {
  /** Records for the routed topic, by partition, and the number of ticks in them. */
  records: Map<number, OutputRecord[]>;
  routed: number;
  /** Ticks whose symbols no partition has room for. */
  rejects: Reject[];
  letters: OutputRecord[];
  /** Where the stretch ends. */
  reached: { scanned: number; epoch?: number };
}

/**
 * Finds an owner for each symbol in a fetch, and addresses the ticks that other partitions need. This partition's own
 * ticks stay where they are, unparsed. What lies before `start` is done with.
 */
export async function route(
  { partition, records: fetched, next, epoch }: Fetched,
  claims: SymbolClaims,
  start: Position,
): Promise<Routing> {
  const source = `${start.topic}/${partition}`;
  const candidates = withOtherSymbols(fetched, (symbol) => claims.isOwn(symbol));
  const arrivals = candidates.flatMap((record): Arrival[] => {
    const { offset, timestamp, isKeyed: keyed } = record;
    const { ticks } = parseRecord(record, { source, position: offset });
    return ticks.slice(ticksTakenAt(start, offset)).map((tick) => ({ tick, offset, timestamp, keyed }));
  });
  await claims.settle([...new Set(arrivals.map(({ tick }) => tick.symbol))]);

  const records = new Map<number, OutputRecord[]>();
  let routed = 0;
  let rejects: Reject[] = [];
  for (const [owner, own] of groupBy(arrivals, ({ tick }) => claims.ownerOf(tick.symbol))) {
    if (owner === undefined) {
      const message = `the partition already has ${claims.place.maxSymbols} symbols; --max-symbols raises that`;
      rejects = own.map(({ tick }) => ({
        reason: 'too-many-symbols',
        message,
        origin: tick.origin,
        input: formatTick(tick),
      }));
    } else if (owner !== partition) {
      records.set(owner, routedRecords(partition, own));
      routed += own.length;
    }
  }
  return {
    records,
    routed,
    rejects,
    letters: lettersOfTicks(rejects, { source, records: candidates }),
    reached: { scanned: next, epoch },
  };
}
