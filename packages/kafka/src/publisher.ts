import { crc32 } from 'node:zlib';
import { formatTick, type Tick } from '@driftline/schema';
import kafkajs, { type PartitionMetadata } from 'kafkajs';
import { groupBy } from './group-by.ts';
import type { PublisherOptions } from './options.ts';
import { runsOf } from './text-runs.ts';
import { Connection } from './wire/connection.ts';
import { ensureTopic } from './wire/create-topic.ts';
import type { TroubleListener } from './wire/failures.ts';
import { checkReachable } from './wire/reachable.ts';
import { type OutputRecord, Writer } from './wire/writer.ts';

/** An array of ticks is closed at this many characters, well under the usual limit on a record. */
const RECORD_LENGTH = 100_000;

/** The partition that each family of clients gives a key by default. */
function partitionerOf(family: PublisherOptions['partitioner'], count: number): (key: string) => number {
  if (family === 'librdkafka') return (key) => crc32(key) % count;
  const murmur = kafkajs.Partitioners.DefaultPartitioner();
  const partitionMetadata = Array.from({ length: count }, () => ({}) as PartitionMetadata);
  return (key) => murmur({ topic: '', partitionMetadata, message: { key, value: null } });
}

/** A lone tick as itself, and more as an array. */
function recordOf(key: string, texts: string[]): OutputRecord {
  if (texts.length === 1) return { key, value: texts[0] };
  const half = texts.length >> 1;
  const split = (): OutputRecord[] => [recordOf(key, texts.slice(0, half)), recordOf(key, texts.slice(half))];
  return { key, value: `[${texts.join()}]`, split };
}

/** Writes ticks to the ticks topic, each once and in order within its symbol, through a broker's absences. */
export class TickPublisher {
  private constructor(
    private readonly options: PublisherOptions,
    private readonly connection: Connection,
    private readonly writer: Writer,
    private readonly partitionOf: (symbol: string) => number,
  ) {}

  /** Creates the topic if it is missing. `onLoss` is told when the brokers turn out to have lost ticks. */
  static async open(
    options: PublisherOptions,
    onTrouble?: TroubleListener,
    onLoss?: (loss: string) => void,
  ): Promise<TickPublisher> {
    await checkReachable(options, undefined, onTrouble);
    const connection = new Connection(options, undefined, onTrouble);
    const topic = options.ticksTopic;
    const onGap = (place: string): void =>
      onLoss?.(`${place} has lost ticks that it had acknowledged, and they are not sent again`);
    try {
      const count = await ensureTopic(
        connection,
        { topic, settings: {} },
        { least: 1, initial: options.partitions, replicas: options.replicas },
      );
      const writer = await Writer.open(connection, topic, onGap);
      return new TickPublisher(options, connection, writer, partitionerOf(options.partitioner, count));
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  /** Resolves when the brokers hold the ticks. One call at a time. */
  async publish(ticks: Tick[]): Promise<void> {
    const limits = { length: RECORD_LENGTH, count: this.options.ticksPerRecord };
    // In the order of input, where neighbours share a time, which is then formatted once.
    const texts = ticks.map(formatTick);
    const byPartition: OutputRecord[][] = [];
    for (const [symbol, indices] of groupBy(ticks.keys(), (index) => ticks[index].symbol)) {
      const records = (byPartition[this.partitionOf(symbol)] ??= []);
      const own = indices.map((index) => texts[index]);
      for (const run of runsOf(own, limits)) records.push(recordOf(symbol, run));
    }
    for (const [partition, records = []] of byPartition.entries())
      await this.writer.send(this.connection, this.options.ticksTopic, partition, records);
  }

  close(): void {
    this.connection.close();
  }
}
