import type { Connection } from './connection.ts';
import { OutOfRangeError } from './failures.ts';
import { type Broker, createErrorFromCode, Decoder, fetchRequest } from './kafkajs-internals.ts';
import { type AbortedTransaction, type LogRecord, readBatches } from './record-batches.ts';

/** How long a broker holds a fetch that has nothing to return, in ms. */
const LONG_POLL = 500;
const PARTITION_BYTES = 2 ** 20;
const OFFSET_OUT_OF_RANGE = 1;

/** Committed records of one partition. */
export interface Fetched {
  partition: number;
  records: LogRecord[];
  /** The offset to fetch next. It moves past markers and aborted records too. */
  next: number;
  /** Where committed records end. */
  stable: number;
}

interface PartitionResponse {
  partition: number;
  errorCode: number;
  stable: number;
  aborted: AbortedTransaction[];
  bytes: Buffer;
}

/** Version 11 of the response, with the record batches left as bytes. */
function decodeResponse(payload: Buffer): {
  clientSideThrottleTime: number;
  partitions: PartitionResponse[];
} {
  const decoder = new Decoder(payload);
  const int64 = (): bigint => BigInt(decoder.readInt64().toString());
  const readPartition = (): PartitionResponse => {
    const [partition, errorCode] = [decoder.readInt32(), decoder.readInt16()];
    const [, stable] = [int64(), int64(), int64()]; // between the high watermark and the log's start
    const aborted = decoder.readArray(() => ({ producerId: int64(), firstOffset: Number(int64()) }));
    decoder.readInt32(); // preferred replica
    return {
      partition,
      errorCode,
      stable: Number(stable),
      aborted,
      bytes: decoder.readBytes() ?? Buffer.alloc(0),
    };
  };
  const [clientSideThrottleTime, errorCode] = [decoder.readInt32(), decoder.readInt16()];
  if (errorCode) throw createErrorFromCode(errorCode);
  decoder.readInt32(); // session
  const topics = decoder.readArray(() => {
    decoder.readString(); // its name
    return decoder.readArray(readPartition);
  });
  return { clientSideThrottleTime, partitions: topics.flat() };
}

/** One read-committed fetch of the partitions that `leader` leads, each from its offset. */
export async function fetchFrom(
  leader: Broker,
  topic: string,
  offsets: Map<number, number>,
): Promise<Fetched[]> {
  const wanted = [...offsets].map(([partition, fetchOffset]) => ({
    partition,
    fetchOffset,
    maxBytes: PARTITION_BYTES,
  }));
  const { partitions } = await leader.connectionPool.send({
    request: fetchRequest({
      replicaId: -1,
      maxWaitTime: LONG_POLL,
      minBytes: 1,
      maxBytes: 2 ** 25,
      isolationLevel: 1,
      topics: [{ topic, partitions: wanted }],
    }),
    response: { decode: decodeResponse, parse: (decoded) => decoded },
  });
  return Promise.all(
    partitions.map(async ({ partition, errorCode, stable, aborted, bytes }) => {
      const from = offsets.get(partition) as number;
      if (errorCode === OFFSET_OUT_OF_RANGE) throw new OutOfRangeError(topic, partition, from);
      if (errorCode) throw createErrorFromCode(errorCode);
      return { partition, stable, ...(await readBatches(bytes, from, aborted)) };
    }),
  );
}

/** One partition from offset `from` until `until` is reached. When idle, it still yields twice a second. */
export async function* readPartition(
  connection: Connection,
  {
    topic,
    partition,
    from,
    until = Infinity,
  }: { topic: string; partition: number; from: number; until?: number },
): AsyncGenerator<Fetched> {
  const leader = await connection.leader(topic, partition);
  const fetchAt = async (offset: number): Promise<Fetched | undefined> =>
    (await fetchFrom(leader, topic, new Map([[partition, offset]])))[0];

  let ahead: ReturnType<typeof fetchAt> | undefined;
  for (let next = from; next < until;) {
    const fetched: Fetched | undefined = await (ahead ?? fetchAt(next));
    next = fetched?.next ?? next; // a throttled reply names no partition
    // While behind, fetch during the caller's work. When caught up, a later fetch brings more for one commit.
    ahead = fetched && next < Math.min(fetched.stable, until) ? fetchAt(next) : undefined;
    ahead?.catch(() => undefined); // thrown where it is awaited
    if (fetched) yield fetched;
  }
}
