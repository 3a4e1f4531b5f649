import { type Connection, isUnknownTopic } from './connection.ts';
import { isUnanswered, TransientError } from './failures.ts';
import { addPartitionsRequest, type Broker, createErrorFromCode, exchange } from './kafkajs-internals.ts';
import { nameMissingAcl } from './permissions.ts';
import { type OutputRecord, Writer } from './writer.ts';

const OPERATION_NOT_ATTEMPTED = 55;

export type TopicRecords = [topic: string, records: OutputRecord[], partition?: number];

/** How far the group has read a partition of `topic`. */
export interface GroupOffset {
  topic: string;
  offset: number;
  metadata?: string;
}

/**
 * The one writer of a partition number, across the group's topics. The protocol version that kafkajs speaks sends no
 * group generation with a commit, so it is the transactional id alone that shuts out a former owner.
 * After any error, discard it.
 */
export class Transactions {
  private constructor(
    private readonly connection: Connection,
    private readonly group: string,
    private readonly partition: number,
    private readonly writer: Writer,
    private readonly coordinator: { transactionalId: string },
  ) {}

  /** Resolves when every earlier writer is shut out, and its last transaction is committed or aborted in full. */
  static async fence(connection: Connection, group: string, partition: number): Promise<Transactions> {
    const transactionalId = `${group}.${partition}`;
    const writer = await Writer.transactional(connection, transactionalId);
    return new Transactions(connection, group, partition, writer, { transactionalId });
  }

  /** What the group has committed for some partitions of `topic`, as far as the broker recalls. The rest are left out. */
  async offsets(topic: string, partitions: number[]): Promise<Map<number, GroupOffset>> {
    const { connection, group } = this;
    const topics = [{ topic, partitions: partitions.map((partition) => ({ partition, offset: '' })) }];
    const { responses } = await connection.request(
      { group },
      (broker) => broker.offsetFetch({ groupId: group, topics }),
      { topic: ['Describe', topic] },
    );
    const held = responses[0].partitions as { partition: number; offset: string; metadata?: string }[];
    return new Map(
      held
        .filter(({ offset }) => Number(offset) >= 0)
        .map(({ partition, offset, metadata }) => [partition, { topic, offset: Number(offset), metadata }]),
    );
  }

  /**
   * Writes records, to our own partition unless another is given, and the group's offsets: all or nothing.
   * A first commit can name a topic that was read up to `end`. It then fails unless its records follow on from there,
   * since a deposed leader may have served that reading, and stopped short.
   */
  async commit(
    output: TopicRecords[],
    offsets: GroupOffset[],
    read?: { topic: string; end: number },
  ): Promise<void> {
    const { connection, partition, writer } = this;
    const written = output.filter(([, records]) => records.length > 0);
    await this.addPartitions(
      [...new Set(written.map(([topic]) => topic))].map((topic) => ({
        topic,
        partitions: written.flatMap(([name, , to = partition]) => (name === topic ? to : [])),
      })),
    );
    await Promise.all([
      this.sendOffsets(offsets),
      ...written.map(([topic, records, to = partition]) => writer.send(connection, topic, to, records)),
    ]);
    const place = `${read?.topic}/${partition}`;
    if (read && writer.firstOffsets.get(place) !== read.end)
      throw new TransientError(`${place} did not end where it was read to`);
    await this.end();
  }

  /** kafkajs throws the first topic's error, which may say only that another topic had one. */
  private async addPartitions(topics: { topic: string; partitions: number[] }[]): Promise<void> {
    const request = addPartitionsRequest({ ...this.writer.identity, topics });
    const send = (broker: Broker): Promise<unknown> =>
      exchange(broker, request, (decoder) =>
        decoder.readArray(() => {
          const topic = decoder.readString();
          decoder.readArray(() => {
            const [, errorCode] = [decoder.readInt32(), decoder.readInt16()];
            if (errorCode === 0 || errorCode === OPERATION_NOT_ATTEMPTED) return;
            const error = createErrorFromCode(errorCode);
            nameMissingAcl(error, { topic: ['Write', topic] });
            throw error;
          });
        }),
      );
    await this.connection.request(this.coordinator, send, { retry: (error) => !isUnknownTopic(error) });
  }

  private async sendOffsets(offsets: GroupOffset[]): Promise<void> {
    const { connection, coordinator, group, partition } = this;
    const request = { ...this.writer.identity, groupId: group };
    await connection.request(coordinator, (broker) => broker.addOffsetsToTxn(request), { group });
    // One request for each topic, so that a refusal can name it.
    for (const { topic, offset, metadata } of offsets) {
      const topics = [{ topic, partitions: [{ partition, offset: String(offset), metadata }] }];
      await connection.request({ group }, (broker) => broker.txnOffsetCommit({ ...request, topics }), {
        ...coordinator,
        topic: ['Read', topic],
      });
    }
  }

  /**
   * A request that got no reply is not repeated. Within one epoch, a broker that acted on it late would commit
   * whatever part of the next transaction had been written (KIP-890).
   */
  private async end(): Promise<void> {
    let inDoubt = false;
    const send = async (broker: Broker): Promise<void> => {
      try {
        await broker.endTxn({ ...this.writer.identity, transactionResult: true });
      } catch (error) {
        inDoubt = isUnanswered(error);
        throw error;
      }
    };
    await this.connection.request(this.coordinator, send, { retry: () => !inDoubt });
  }
}
