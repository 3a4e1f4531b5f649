import { formatTick, quote, type Reject, type Tick, type TickBatch } from '@driftline/schema';
import type { Connection } from '../wire/connection.ts';
import { readPartition } from '../wire/fetch.ts';
import { Writer } from '../wire/writer.ts';

/**
 * Keeps each symbol to one partition, whichever hash its producers use. A partition that meets a new symbol appends a
 * claim to a topic of one partition and reads that topic back: the first claim there stands for good. The key is the
 * symbol as JSON, and the value `{"version":1,"partition":N}`.
 */
export class SymbolClaims {
  private readonly owners = new Map<string, number>();
  private owned = 0;
  private next = 0;
  private writer?: Writer;

  constructor(
    private readonly connection: Connection,
    private readonly place: { topic: string; partition: number; maxSymbols: number },
    restored: Iterable<string>,
  ) {
    for (const symbol of restored) this.record(symbol, place.partition);
  }

  /** The ticks whose symbols belong to this partition, with the others as rejects. */
  async admit(ticks: Tick[]): Promise<TickBatch> {
    const { partition, maxSymbols } = this.place;
    const isOwn = ({ symbol }: Tick): boolean => this.owners.get(symbol) === partition;
    if (ticks.every(isOwn)) return { ticks, rejects: [] };

    // The limit applies here, or a flood of symbols would fill the topic with claims.
    const unknown = new Set(ticks.map(({ symbol }) => symbol).filter((symbol) => !this.owners.has(symbol)));
    const wanted = [...unknown].slice(0, Math.max(maxSymbols - this.owned, 0));
    if (wanted.length > 0) await this.claim(wanted);
    return {
      ticks: ticks.filter(isOwn),
      rejects: ticks.filter((tick) => !isOwn(tick)).map((tick) => this.refuse(tick)),
    };
  }

  private async claim(symbols: string[]): Promise<void> {
    const { connection } = this;
    const { topic, partition } = this.place;
    const value = JSON.stringify({ version: 1, partition });
    this.writer ??= await Writer.open(connection, topic);
    const claims = symbols.map((symbol) => ({ key: JSON.stringify(symbol), value }));
    await this.writer.send(connection, topic, 0, claims);

    const until = await connection.offset(topic, 0, 'end');
    for await (const { records, next } of readPartition(connection, {
      topic,
      partition: 0,
      from: this.next,
      until,
    })) {
      for (const { key, text } of records)
        this.record(JSON.parse(String(key)) as string, (JSON.parse(text) as { partition: number }).partition);
      this.next = next;
    }
  }

  private record(symbol: string, partition: number): void {
    if (this.owners.has(symbol)) return;
    this.owners.set(symbol, partition);
    if (partition === this.place.partition) this.owned++;
  }

  private refuse(tick: Tick): Reject {
    const owner = this.owners.get(tick.symbol);
    const found = { origin: tick.origin, input: formatTick(tick) };
    if (owner === undefined) {
      const message = `the partition already has ${this.place.maxSymbols} symbols; --max-symbols raises that`;
      return { reason: 'too-many-symbols', message, ...found };
    }
    const message =
      `${quote(tick.symbol)} belongs to partition ${owner}: ` +
      'its producers hash keys differently (see --partitioner), or partitions were added';
    return { reason: 'wrong-partition', message, ...found };
  }
}
