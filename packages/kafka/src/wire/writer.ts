import { quote } from '@driftline/schema';
import { GZIP, UNCOMPRESSED } from './compress.ts';
import type { Connection } from './connection.ts';
import { rootCause } from './failures.ts';
import type { ProducerIdentity } from './kafkajs-internals.ts';

export interface OutputRecord {
  key: string | Buffer | null;
  value: string | Buffer | null;
  headers?: Record<string, string>;
  /** Smaller records to write in its place, should the topic refuse it for its size. */
  split?: () => OutputRecord[];
}

/** A broker takes a batch of up to 1 MiB by default, and kafkajs never splits one. */
const BATCH_BYTES = 2 ** 19;
/** After this many ms, the broker aborts a transaction that its writer has left open. */
const TRANSACTION_TIMEOUT = 60_000;

function sizeOf({ key, value, headers = {} }: OutputRecord): number {
  const fields = [key, value, ...Object.entries(headers).flat()];
  return fields.reduce((size, field) => size + 5 + Buffer.byteLength(field ?? ''), 20);
}

/** The records from index `from` that fit in `limit` bytes, and at least one. */
function nextBatch(
  records: OutputRecord[],
  from: number,
  limit: number,
): { batch: OutputRecord[]; bytes: number } {
  let [to, bytes] = [from, 0];
  for (; to < records.length; to++) {
    const size = sizeOf(records[to]);
    if (to > from && bytes + size > limit) break;
    bytes += size;
  }
  return { batch: records.slice(from, to), bytes };
}

/**
 * An idempotent producer. A partition's sequence moves on only when a batch is acknowledged, so the broker keeps a
 * batch once however often it is sent. After an error, discard it.
 */
export class Writer {
  private readonly sequences = new Map<string, number>();
  /** By `topic/partition`, the offset of this writer's first record, where the broker told it. */
  readonly firstOffsets = new Map<string, number>();
  /** By topic, the size of batch to try. */
  private readonly limits = new Map<string, number>();

  private constructor(
    public identity: ProducerIdentity,
    private readonly onGap?: (place: string) => void,
  ) {}

  /** A writer outside transactions. `onGap` is told of a partition that has lost records which it had acknowledged. */
  static async open(connection: Connection, topic: string, onGap?: (place: string) => void): Promise<Writer> {
    const { producerId, producerEpoch } = await connection.request(
      'any',
      (broker) => broker.initProducerId({ transactionTimeout: TRANSACTION_TIMEOUT }),
      { topic: ['Write', topic] },
    );
    return new Writer({ producerId, producerEpoch }, onGap);
  }

  /** Fences every earlier writer of this id, and settles what it left open. */
  static async transactional(connection: Connection, transactionalId: string): Promise<Writer> {
    const { producerId, producerEpoch } = await connection.request({ transactionalId }, (coordinator) =>
      coordinator.initProducerId({ transactionalId, transactionTimeout: TRANSACTION_TIMEOUT }),
    );
    return new Writer({ transactionalId, producerId, producerEpoch });
  }

  /**
   * Resolves when all in-sync replicas hold the records. One call at a time for each partition, and outside
   * transactions one in all. Like the Java client, it learns a topic's limit by halving a batch that is refused.
   */
  async send(
    connection: Connection,
    topic: string,
    partition: number,
    records: OutputRecord[],
  ): Promise<void> {
    for (let next = 0; next < records.length;) {
      const { batch, bytes } = nextBatch(records, next, this.limits.get(topic) ?? BATCH_BYTES);
      try {
        await this.sendBatch(connection, topic, partition, batch);
      } catch (error) {
        if (!rootCause(error).type?.endsWith('_TOO_LARGE')) throw error;
        if (batch.length > 1) {
          this.limits.set(topic, bytes / 2);
          continue;
        }
        const [{ key, split }] = batch;
        const record = `a record of ${bytes} bytes${key ? ` with the key ${quote(String(key))}` : ''}`;
        if (!split)
          throw new Error(`the topic ${quote(topic)} refuses ${record}; raise its max.message.bytes`, {
            cause: error,
          });
        await this.send(connection, topic, partition, split());
      }
      next += batch.length;
    }
  }

  private async sendBatch(
    connection: Connection,
    topic: string,
    partition: number,
    messages: OutputRecord[],
  ): Promise<void> {
    const place = `${topic}/${partition}`;
    const { identity } = this;
    const { transactionalId } = identity;
    const compression = transactionalId ? GZIP : UNCOMPRESSED; // ticks stay quick to read
    const firstSequence = this.sequences.get(place) ?? 0;
    const topicData = [{ topic, partitions: [{ partition, firstSequence, messages }] }];
    try {
      const { topics } = await connection.request(
        { topic, partition },
        (leader) => leader.produce({ ...identity, compression, topicData }),
        { topic: ['Write', topic], transactionalId },
      );
      if (firstSequence === 0) this.firstOffsets.set(place, Number(topics[0].partitions[0].baseOffset));
    } catch (error) {
      const { type } = rootCause(error);
      const gap = type === 'OUT_OF_ORDER_SEQUENCE_NUMBER';
      // A transaction cannot go on past a gap, which may hold its own records.
      if ((gap || type === 'UNKNOWN_PRODUCER_ID') && !transactionalId && firstSequence > 0) {
        if (gap) this.onGap?.(place);
        await this.bumpEpoch(connection, topic);
        return this.sendBatch(connection, topic, partition, messages);
      }
      if (type !== 'DUPLICATE_SEQUENCE_NUMBER') throw error;
    }
    this.sequences.set(place, (firstSequence + messages.length) % 2 ** 31);
  }

  /** In a new epoch every partition's sequence starts again (KIP-360). The epoch has 16 bits, so it may take a new id. */
  private async bumpEpoch(connection: Connection, topic: string): Promise<void> {
    const producerEpoch = this.identity.producerEpoch + 1;
    this.identity =
      producerEpoch < 2 ** 15
        ? { ...this.identity, producerEpoch }
        : (await Writer.open(connection, topic)).identity;
    this.sequences.clear();
  }
}
