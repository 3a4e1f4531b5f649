import { formatTick, type Reject } from '@driftline/schema';
import type { Fetched } from '../wire/fetch.ts';
import type { OutputRecord } from '../wire/writer.ts';
import { lettersOfTicks } from './dead-letters.ts';
import type { Position } from './position.ts';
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
  { partition, records, next, epoch }: Fetched,
  claims: SymbolClaims,
  start: Position,
): Promise<Routing> {
  const source = `${start.topic}/${partition}`;
  const doubtful = withOtherSymbols(records, (symbol) => claims.isOwn(symbol));
  const arrivals = doubtful.flatMap((record): Arrival[] => {
    const { offset, timestamp, isKeyed: keyed } = record;
    const { ticks } = parseRecord(record, { source, position: offset });
    return ticks
      .slice(offset === start.offset ? start.ticksTaken : 0)
      .map((tick) => ({ tick, offset, timestamp, keyed }));
  });
  await claims.settle([...new Set(arrivals.map(({ tick }) => tick.symbol))]);

  const addressed = new Map<number, Arrival[]>();
  const rejects: Reject[] = [];
  for (const arrival of arrivals) {
    const { tick } = arrival;
    const owner = claims.ownerOf(tick.symbol);
    if (owner === undefined) {
      const message = `the partition already has ${claims.place.maxSymbols} symbols; --max-symbols raises that`;
      rejects.push({ reason: 'too-many-symbols', message, origin: tick.origin, input: formatTick(tick) });
    } else if (owner !== partition) {
      if (!addressed.has(owner)) addressed.set(owner, []);
      addressed.get(owner)?.push(arrival);
    }
  }
  return {
    records: new Map([...addressed].map(([to, own]) => [to, routedRecords(partition, own)])),
    routed: [...addressed.values()].reduce((sum, own) => sum + own.length, 0),
    rejects,
    letters: lettersOfTicks(rejects, { source, records: doubtful }),
    reached: { scanned: next, epoch },
  };
}
