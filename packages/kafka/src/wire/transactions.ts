import type { Connection } from './connection.ts';
import { whenReady } from './failures.ts';
import type { Broker } from './kafkajs-internals.ts';
import { inBatches, type OutputRecord, Writer } from './writer.ts';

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
    private readonly coordinators: Record<'transaction' | 'group', Broker>,
  ) {}

  /** Resolves when every earlier writer is shut out, and its last transaction is committed or aborted in full. */
  static async fence(connection: Connection, group: string, partition: number): Promise<Transactions> {
    const id = `${group}.${partition}`;
    const writer = await Writer.open(connection, id);
    return new Transactions(connection, group, partition, writer, {
      transaction: await connection.coordinator('transaction', id),
      group: await connection.coordinator('group', group),
    });
  }

  /** Whether the group has ever committed an offset for this partition of `topic`, as far as the broker recalls. */
  async hasOffset(topic: string): Promise<boolean> {
    const topics = [{ topic, partitions: [{ partition: this.partition, offset: '' }] }];
    const { responses } = await whenReady(() =>
      this.coordinators.group.offsetFetch({ groupId: this.group, topics }),
    );
    return Number(responses[0].partitions[0].offset) >= 0;
  }

  /** Writes records by topic, and the group's offset for lag monitors: all or nothing. */
  async commit(
    output: [topic: string, records: OutputRecord[]][],
    { topic, offset }: { topic: string; offset: number },
  ): Promise<void> {
    const { connection, group: groupId, partition, writer } = this;
    const { identity } = writer;
    const { transaction, group } = this.coordinators;
    const written = output.filter(([, records]) => records.length > 0);

    const topics = written.map(([topic]) => ({ topic, partitions: [partition] }));
    await whenReady(() => transaction.addPartitionsToTxn({ ...identity, topics }));
    const sendRecords = async ([topic, records]: (typeof output)[number]): Promise<void> => {
      for (const batch of inBatches(records)) await writer.send(connection, topic, partition, batch);
    };
    const sendOffset = async (): Promise<void> => {
      await whenReady(() => transaction.addOffsetsToTxn({ ...identity, groupId }));
      const offsets = [{ topic, partitions: [{ partition, offset: String(offset) }] }];
      await whenReady(() => group.txnOffsetCommit({ ...identity, groupId, topics: offsets }));
    };
    await Promise.all([sendOffset(), ...written.map(sendRecords)]);
    await whenReady(() => transaction.endTxn({ ...identity, transactionResult: true }));
  }
}
