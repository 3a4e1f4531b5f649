import { quote, UsageError } from '@driftline/schema';
import type { EstimatesTopicOptions } from './options.ts';
import { Connection, isUnknownTopic } from './wire/connection.ts';
import { OutOfRangeError, Backoff, rootCause, type TroubleListener } from './wire/failures.ts';
import { describeCorruption, type Fetched, fetchFrom } from './wire/fetch.ts';
import { checkReachable } from './wire/reachable.ts';
import { type LogPosition, TruncatedError } from './wire/truncation.ts';

/** How far a reading has come, as plain JSON. */
export interface Bookmark {
  topic: string;
  /** It changes when the topic is made anew. */
  id?: string;
  positions: [partition: number, position: LogPosition][];
}

export interface Reading {
  /** Go on from here, if this is still the same topic. */
  bookmark?: Bookmark;
  /** Start with what the topic holds, not with what comes next. */
  fromBeginning?: boolean;
  /** Stop at what was committed when the reading began. */
  untilEnd?: boolean;
  /** Ends the reading, without an error. */
  signal?: AbortSignal;
  /** The reading waits out a broker that is away, and a topic that is not there yet. */
  onTrouble?: TroubleListener;
  /** Told of records that the topic has lost, or holds corrupt. The reading goes on past them. */
  onLoss?: (loss: string) => void;
}

export interface EstimateRecord {
  partition: number;
  offset: number;
  /** As it was written, and not checked. */
  json: string;
  /** The JSON of the options behind its `config`, if its writer gave them. */
  options(): string | undefined;
}

export interface EstimateRecords {
  /** In order within each partition, and so within each symbol. */
  records: EstimateRecord[];
  /** Whether all that was committed when the reading began has now been given. */
  caughtUp: boolean;
  /** Just after these records. */
  bookmark: Bookmark;
}

/** How often to look for added partitions, in ms. */
const REDISCOVER = 10_000;

/** Tombstones, by which an operator retires a symbol, are left out. */
function recordsOf({ partition, records }: Fetched): EstimateRecord[] {
  return records
    .filter(({ size }) => size >= 0)
    .map((record) => ({
      partition,
      offset: record.offset,
      json: record.text,
      options: () => record.header('options'),
    }));
}

/** Fetches from every leader at once, for `REDISCOVER` ms, and keeps `positions` at what was yielded. */
async function* follow(
  connection: Connection,
  topic: string,
  positions: Map<number, LogPosition>,
  onLoss: Reading['onLoss'],
): AsyncGenerator<Fetched[]> {
  const led = new Map<string, number[]>();
  for (const partition of positions.keys()) {
    const { address: leader } = await connection.leader(topic, partition);
    led.set(leader, [...(led.get(leader) ?? []), partition]);
  }
  const pending = new Map<string, Promise<[string, Fetched[]]>>();
  const ask = (leader: string): void => {
    const own = new Map([...positions].filter(([partition]) => led.get(leader)?.includes(partition)));
    // Not repeated in place, since these partitions may no longer share a leader.
    const reply = fetchFrom(connection, topic, own, () => false).then((fetched): [string, Fetched[]] => [
      leader,
      fetched,
    ]);
    reply.catch(() => undefined); // thrown by the race
    pending.delete(leader); // to the back, so that a busy leader starves no other
    pending.set(leader, reply);
  };
  for (const leader of led.keys()) ask(leader);
  for (const deadline = performance.now() + REDISCOVER; pending.size > 0;) {
    const [leader, fetched] = await Promise.race(pending.values());
    for (const one of fetched) {
      if (one.corrupt) onLoss?.(describeCorruption(topic, positions.get(one.partition)?.offset ?? 0, one));
      positions.set(one.partition, { offset: one.next, epoch: one.epoch });
    }
    if (performance.now() < deadline) ask(leader);
    else pending.delete(leader);
    yield fetched;
  }
}

/** The committed estimates of a topic. It joins no group, and fetches only as fast as the caller reads. */
export async function* readEstimates(
  options: EstimatesTopicOptions,
  { bookmark, fromBeginning = false, untilEnd = false, signal, onTrouble, onLoss }: Reading = {},
): AsyncGenerator<EstimateRecords> {
  const topic = options.estimatesTopic;
  const backoff = new Backoff(options.brokerTimeout, onTrouble, signal);
  const known = bookmark?.topic === topic ? bookmark : undefined;
  const positions = new Map(known?.positions);
  let id = known?.id;
  const here = (): Bookmark => ({ topic, id, positions: [...positions] });
  let ends: number[] | undefined;
  let announced = false;
  const caughtUp = (): boolean =>
    (ends ?? []).every((end, partition) => (positions.get(partition)?.offset ?? 0) >= end);

  await checkReachable(options, signal, onTrouble);
  while (!signal?.aborted) {
    const connection = new Connection(options, signal, onTrouble);
    try {
      for (;;) {
        const partitions = await connection.partitions(topic);
        const [before, now] = [id, await connection.topicId(topic)];
        id = now ?? before;
        if (before !== undefined && id !== before) {
          onLoss?.(`${topic} was made anew: going on from its oldest record`);
          positions.clear();
          [ends, fromBeginning] = [undefined, true];
        }
        if (!ends) {
          ends = await Promise.all(
            partitions.map((partition) => connection.offset(topic, partition, 'stable')),
          );
          if (!fromBeginning) ends.forEach((end, partition) => positions.set(partition, { offset: end }));
        }
        for (const partition of partitions)
          if (!positions.has(partition))
            positions.set(partition, { offset: await connection.offset(topic, partition, 'start') });
        if (!announced && (announced = caughtUp())) yield { records: [], caughtUp: true, bookmark: here() };
        if (untilEnd && announced) return;

        for await (const fetched of follow(connection, topic, positions, onLoss)) {
          backoff.succeeded();
          const records = fetched.flatMap(recordsOf);
          if (records.length === 0 && announced === caughtUp()) continue;
          announced ||= caughtUp();
          yield { records, caughtUp: announced, bookmark: here() };
          if (untilEnd && announced) return;
        }
      }
    } catch (error) {
      if (error instanceof TruncatedError) {
        onLoss?.(error.message);
        if (error.offset === undefined) positions.delete(error.partition);
        else positions.set(error.partition, { offset: error.offset });
        if (ends) ends[error.partition] = Math.min(ends[error.partition] ?? 0, error.offset ?? 0);
      } else if (error instanceof OutOfRangeError) {
        onLoss?.(`${error.message} any more: going on from its oldest record`);
        positions.delete(error.partition);
      } else if (!ends && isUnknownTopic(error)) {
        const absent = `there is no topic ${quote(topic)} yet; driftline ingest creates it`;
        if (untilEnd) throw new UsageError(absent);
        fromBeginning = true; // all that it will hold is new
        await backoff.failed(Object.assign(rootCause(error), { message: absent }));
      } else await backoff.failed(error);
    } finally {
      connection.close();
    }
  }
}
