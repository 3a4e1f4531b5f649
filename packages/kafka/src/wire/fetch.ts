import type { Connection, Rules } from './connection.ts';
import { OutOfRangeError } from './failures.ts';
import {
  type Broker,
  createErrorFromCode,
  type Decoder,
  exchange,
  fetchRequest,
} from './kafkajs-internals.ts';
import { type AbortedTransaction, type Batches, readBatches } from './record-batches.ts';
import { findTruncation, type LogPosition } from './truncation.ts';

/** How long a broker holds a fetch that has nothing to return, in ms. */
const LONG_POLL = 500;
const PARTITION_BYTES = 2 ** 20;
const OFFSET_OUT_OF_RANGE = 1;

/** Committed records of one partition. */
export interface Fetched extends Batches {
  partition: number;
  /** Where committed records end. */
  stable: number;
}

interface PartitionResponse {
  partition: number;
  outOfRange: boolean;
  stable: number;
  aborted: AbortedTransaction[];
  bytes: Buffer;
}

/** Version 11 of the response, with the record batches left as bytes. */
function readResponse(decoder: Decoder): PartitionResponse[] {
  const int64 = (): bigint => BigInt(decoder.readInt64().toString());
  const readOne = (): PartitionResponse => {
    const [partition, errorCode] = [decoder.readInt32(), decoder.readInt16()];
    const outOfRange = errorCode === OFFSET_OUT_OF_RANGE;
    if (errorCode && !outOfRange) throw createErrorFromCode(errorCode);
    const [, stable] = [int64(), int64(), int64()]; // between the high watermark and the log's start
    const aborted = decoder.readArray(() => ({ producerId: int64(), firstOffset: Number(int64()) }));
    decoder.readInt32(); // preferred replica
    return {
      partition,
      outOfRange,
      stable: Number(stable),
      aborted,
      bytes: decoder.readBytes() ?? Buffer.alloc(0),
    };
  };
  const errorCode = decoder.readInt16();
  if (errorCode) throw createErrorFromCode(errorCode);
  decoder.readInt32(); // session
  const topics = decoder.readArray(() => {
    decoder.readString(); // its name
    return decoder.readArray(readOne);
  });
  return topics.flat();
}

async function fetchOnce(
  connection: Connection,
  topic: string,
  positions: Map<number, LogPosition>,
  retry: Rules['retry'],
): Promise<Fetched[]> {
  const send = async (leader: Broker): Promise<PartitionResponse[]> => {
    const partitions = [];
    for (const [partition, { offset: fetchOffset }] of positions) {
      const { epoch: currentLeaderEpoch } = await connection.leader(topic, partition);
      partitions.push({ partition, currentLeaderEpoch, fetchOffset, maxBytes: PARTITION_BYTES });
    }
    const limits = { maxWaitTime: LONG_POLL, minBytes: 1, maxBytes: 2 ** 25 };
    const request = { replicaId: -1, isolationLevel: 1, ...limits, topics: [{ topic, partitions }] };
    return exchange(leader, fetchRequest(request), readResponse);
  };
  const [first] = positions.keys();
  const responses = await connection.request({ topic, partition: first }, send, {
    topic: ['Read', topic],
    retry,
  });
  return Promise.all(
    responses.map(async ({ partition, outOfRange, stable, aborted, bytes }) => {
      const position = positions.get(partition) as LogPosition;
      const { epoch = position.epoch, ...batches } = await readBatches(bytes, position.offset, aborted);
      const truncation =
        (outOfRange || epoch !== position.epoch) &&
        (await findTruncation(connection, topic, partition, position));
      if (truncation) throw truncation;
      if (outOfRange) throw new OutOfRangeError(topic, partition, position.offset);
      return { partition, stable, epoch, ...batches };
    }),
  );
}

/** One read-committed fetch of partitions that share a leader. A batch that is `corrupt` here was so twice. */
export async function fetchFrom(
  connection: Connection,
  topic: string,
  positions: Map<number, LogPosition>,
  retry?: Rules['retry'],
): Promise<Fetched[]> {
  const fetched = await fetchOnce(connection, topic, positions, retry);
  return fetched.some(({ corrupt }) => corrupt) ? fetchOnce(connection, topic, positions, retry) : fetched;
}

export function describeCorruption(topic: string, from: number, { partition, next }: Fetched): string {
  return `offsets ${from} to ${next - 1} of ${topic}/${partition} are corrupt: their checksum fails`;
}

export interface PartitionSource {
  topic: string;
  partition: number;
  /** Told of a corrupt batch, which is skipped unless this throws. By default it does. */
  onCorrupt?: (description: string) => void;
}

interface PartitionReading extends PartitionSource {
  from: number;
  /** The leader epoch of the record before `from`. */
  epoch?: number;
  until?: number;
}

function refuse(description: string): never {
  throw new Error(description);
}

/** One partition from offset `from` until `until` is reached. When idle, it still yields twice a second. */
export async function* readPartition(
  connection: Connection,
  { topic, partition, from, epoch, until = Infinity, onCorrupt = refuse }: PartitionReading,
): AsyncGenerator<Fetched> {
  const fetchAt = async (position: LogPosition): Promise<Fetched | undefined> =>
    (await fetchFrom(connection, topic, new Map([[partition, position]])))[0];

  let ahead: ReturnType<typeof fetchAt> | undefined;
  for (let position: LogPosition = { offset: from, epoch }; position.offset < until;) {
    const fetched: Fetched | undefined = await (ahead ?? fetchAt(position));
    ahead = undefined;
    if (!fetched) continue; // a throttled reply names no partition
    if (fetched.corrupt) onCorrupt(describeCorruption(topic, position.offset, fetched));
    position = { offset: fetched.next, epoch: fetched.epoch };
    // While behind, fetch during the caller's work. When caught up, a later fetch brings more for one commit.
    if (fetched.next < Math.min(fetched.stable, until)) ahead = fetchAt(position);
    ahead?.catch(() => undefined); // thrown where it is awaited
    yield fetched;
  }
}
