import type { Connection } from './connection.ts';
import { whenReady } from './failures.ts';
import type { ProducerIdentity } from './kafkajs-internals.ts';

export interface OutputRecord {
  key: string | Buffer | null;
  value: string | Buffer | null;
  headers?: Record<string, string>;
}

/** A broker takes a batch of up to 1 MiB by default, and kafkajs never splits one. */
const BATCH_BYTES = 2 ** 19;
/** After this many ms, the broker aborts a transaction that its writer has left open. */
const TRANSACTION_TIMEOUT = 60_000;

function sizeOf({ key, value, headers = {} }: OutputRecord): number {
  const fields = [key, value, ...Object.entries(headers).flat()];
  return fields.reduce((size, field) => size + 5 + Buffer.byteLength(field ?? ''), 20);
}

/** Splits records into batches that a broker takes. */
export function* inBatches(records: OutputRecord[]): Generator<OutputRecord[]> {
  let batch: OutputRecord[] = [];
  let bytes = 0;
  for (const record of records) {
    const size = sizeOf(record);
    if (batch.length > 0 && bytes + size > BATCH_BYTES) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(record);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}

/**
 * An idempotent producer. A partition's sequence moves on only when a batch is acknowledged, so after an error the
 * same batch, and no other, may be sent again: the broker keeps it once.
 */
export class Writer {
  private readonly sequences = new Map<string, number>();

  private constructor(readonly identity: ProducerIdentity) {}

  /** With a transactional id, this fences every earlier writer of that id and settles what it left open. */
  static async open(connection: Connection, transactionalId?: string): Promise<Writer> {
    const broker = await (transactionalId
      ? connection.coordinator('transaction', transactionalId)
      : connection.anyBroker());
    const { producerId, producerEpoch } = await whenReady(() =>
      broker.initProducerId({ transactionalId, transactionTimeout: TRANSACTION_TIMEOUT }),
    );
    return new Writer({ transactionalId, producerId, producerEpoch });
  }

  /** Resolves when all in-sync replicas hold the batch. One at a time for each partition. */
  async send(
    connection: Connection,
    topic: string,
    partition: number,
    messages: OutputRecord[],
  ): Promise<void> {
    const place = `${topic}/${partition}`;
    const firstSequence = this.sequences.get(place) ?? 0;
    const leader = await connection.leader(topic, partition);
    await leader.produce({
      ...this.identity,
      topicData: [{ topic, partitions: [{ partition, firstSequence, messages }] }],
    });
    this.sequences.set(place, (firstSequence + messages.length) % 2 ** 31);
  }
}
