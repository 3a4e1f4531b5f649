import { crc32 } from 'node:zlib';
import { formatTick, type Tick } from '@driftline/schema';
import kafkajs, { type PartitionMetadata } from 'kafkajs';
import { Connection } from './wire/connection.ts';
import type { TroubleListener } from './wire/failures.ts';
import type { PublisherOptions } from './options.ts';
import { ensureTopic } from './wire/create-topic.ts';
import { checkReachable } from './wire/reachable.ts';
import { type OutputRecord, Writer } from './wire/writer.ts';

/** An array of ticks is closed at this many characters, well under the usual limit on a record. */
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

/** A lone tick as itself, and more as an array. */
function recordOf(key: string, texts: string[]): OutputRecord {
  if (texts.length === 1) return { key, value: texts[0] };
  const half = texts.length >> 1;
  const split = (): OutputRecord[] => [recordOf(key, texts.slice(0, half)), recordOf(key, texts.slice(half))];
  return { key, value: `[${texts.join()}]`, split };
}

/** One symbol's ticks, each as JSON, in records of up to `most`. */
function* recordsOf(key: string, texts: string[], most: number): Generator<OutputRecord> {
  for (let next = 0; next < texts.length;) {
    const first = next;
    for (let length = 0; next < texts.length && next - first < most && length < RECORD_LENGTH; next++)
      length += texts[next].length;
    yield recordOf(key, texts.slice(first, next));
  }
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
    const bySymbol = new Map<string, string[]>();
    for (const tick of ticks) {
      const own = bySymbol.get(tick.symbol);
      if (own) own.push(formatTick(tick));
      else bySymbol.set(tick.symbol, [formatTick(tick)]);
    }
    const byPartition: OutputRecord[][] = [];
    for (const [symbol, own] of bySymbol) {
      const records = (byPartition[this.partitionOf(symbol)] ??= []);
      for (const record of recordsOf(symbol, own, this.options.ticksPerRecord)) records.push(record);
    }
    for (const [partition, records = []] of byPartition.entries())
      await this.writer.send(this.connection, this.options.ticksTopic, partition, records);
  }

  close(): void {
    this.connection.close();
  }
}
