import { crc32 } from 'node:zlib';
import { formatTick, type Tick } from '@driftline/schema';
import kafkajs, { type PartitionMetadata } from 'kafkajs';
import { checkReachable, Connection } from './wire/connection.ts';
import { Backoff, type TroubleListener } from './wire/failures.ts';
import type { PublisherOptions } from './options.ts';
import { ensureTopic } from './wire/create-topic.ts';
import { inBatches, type OutputRecord, Writer } from './wire/writer.ts';

/** An array of ticks is closed at this many characters, well under the limit on a record. */
const RECORD_LENGTH = 100_000;

/** The partition that each family of clients gives a key by default. */
export function partitionerOf(
  family: PublisherOptions['partitioner'],
  count: number,
): (key: string) => number {
  if (family === 'librdkafka') return (key) => crc32(key) % count;
  const murmur = kafkajs.Partitioners.DefaultPartitioner();
  const partitionMetadata = Array.from({ length: count }, () => ({}) as PartitionMetadata);
  return (key) => murmur({ topic: '', partitionMetadata, message: { key, value: null } });
}

/** One symbol's ticks as records: a lone tick as itself, and more as arrays. */
function* recordsOf(key: string, ticks: Tick[], most: number): Generator<OutputRecord> {
  for (let next = 0; next < ticks.length;) {
    const texts: string[] = [];
    for (let length = 0; next < ticks.length && texts.length < most && length < RECORD_LENGTH; next++)
      length += texts[texts.push(formatTick(ticks[next])) - 1].length;
    yield { key, value: texts.length === 1 ? texts[0] : `[${texts.join()}]` };
  }
}

/** Writes ticks to the ticks topic, each once and in order within its symbol, through a broker's absences. */
export class TickPublisher {
  private connection: Connection;
  private readonly backoff: Backoff;
  private writer!: Writer;
  private partitionOf!: (symbol: string) => number;

  private constructor(
    private readonly options: PublisherOptions,
    onTrouble?: TroubleListener,
  ) {
    this.connection = new Connection(options);
    this.backoff = new Backoff(options.brokerTimeout, onTrouble);
  }

  /** Creates the topic if it is missing. */
  static async open(options: PublisherOptions, onTrouble?: TroubleListener): Promise<TickPublisher> {
    await checkReachable(options);
    const publisher = new TickPublisher(options, onTrouble);
    await publisher.persist(async (connection) => {
      const plan = { topic: options.ticksTopic, settings: {} };
      const count = await ensureTopic(connection, plan, { least: 1, initial: options.partitions });
      publisher.partitionOf = partitionerOf(options.partitioner, count);
      publisher.writer = await Writer.open(connection);
    });
    return publisher;
  }

  /** Resolves when the brokers hold the ticks. One call at a time. */
  async publish(ticks: Tick[]): Promise<void> {
    const bySymbol = new Map<string, Tick[]>();
    for (const tick of ticks) {
      const own = bySymbol.get(tick.symbol);
      if (own) own.push(tick);
      else bySymbol.set(tick.symbol, [tick]);
    }
    const byPartition: OutputRecord[][] = [];
    for (const [symbol, own] of bySymbol) {
      const records = (byPartition[this.partitionOf(symbol)] ??= []);
      for (const record of recordsOf(symbol, own, this.options.ticksPerRecord)) records.push(record);
    }
    for (const [partition, records = []] of byPartition.entries())
      for (const batch of inBatches(records))
        await this.persist((connection) =>
          this.writer.send(connection, this.options.ticksTopic, partition, batch),
        );
  }

  close(): void {
    this.connection.close();
  }

  private async persist(work: (connection: Connection) => Promise<void>): Promise<void> {
    for (;;) {
      try {
        await work(this.connection);
        return this.backoff.succeeded();
      } catch (error) {
        this.connection.close();
        await this.backoff.failed(error);
        this.connection = new Connection(this.options);
      }
    }
  }
}
