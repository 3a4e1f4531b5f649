import type { Connection } from '../wire/connection.ts';
import { readPartition } from '../wire/fetch.ts';
import { Writer } from '../wire/writer.ts';

/**
 * Keeps each symbol to one partition, whichever hash its producers use. A partition that meets a new symbol appends a
 * claim to a topic of one partition and reads that topic back: the first claim there stands for good. The key is the
 * symbol as JSON, and the value `{"version":1,"partition":N}`.
 */
export class SymbolClaims {
  /** How many symbols belong to this partition. */
  owned = 0;
  private readonly owners = new Map<string, number>();
  private next = 0;
  private writer?: Writer;

  constructor(
    private readonly connection: Connection,
    readonly place: { topic: string; partition: number; maxSymbols: number },
    restored: Iterable<string>,
  ) {
    for (const symbol of restored) this.record(symbol, place.partition);
  }

  ownerOf(symbol: string): number | undefined {
    return this.owners.get(symbol);
  }

  isOwn(symbol: string): boolean {
    return this.owners.get(symbol) === this.place.partition;
  }

  /** Finds or makes an owner for each symbol. Past the limit none is made, or a flood would fill the topic. */
  async settle(symbols: string[]): Promise<void> {
    for (;;) {
      if (symbols.every((symbol) => this.owners.has(symbol))) return;
      await this.refresh();
      const room = Math.max(this.place.maxSymbols - this.owned, 0);
      const wanted = symbols.filter((symbol) => !this.owners.has(symbol)).slice(0, room);
      if (wanted.length === 0) return;
      await this.claim(wanted, () => this.place.partition);
    }
  }

  /** Deals out those of the baskets that have no owner. They have no ticks of their own that would bring them to one. */
  async deal(baskets: string[], partitions: number): Promise<void> {
    const unowned = baskets.filter((basket) => !this.owners.has(basket));
    if (unowned.length === 0) return;
    await this.claim(unowned, (basket) => baskets.indexOf(basket) % partitions);
    while (unowned.some((basket) => !this.owners.has(basket))) await this.refresh();
  }

  /** Reads the claims made since the last call. */
  async refresh(): Promise<void> {
    const { connection } = this;
    const { topic } = this.place;
    const until = await connection.offset(topic, 0, 'end');
    const unread = { topic, partition: 0, from: this.next, until };
    for await (const { records, next } of readPartition(connection, unread)) {
      for (const { key, text } of records)
        this.record(JSON.parse(String(key)) as string, (JSON.parse(text) as { partition: number }).partition);
      this.next = next;
    }
  }

  private async claim(symbols: string[], ownerOf: (symbol: string) => number): Promise<void> {
    const { topic } = this.place;
    this.writer ??= await Writer.open(this.connection, topic);
    const claims = symbols.map((symbol) => ({
      key: JSON.stringify(symbol),
      value: JSON.stringify({ version: 1, partition: ownerOf(symbol) }),
    }));
    await this.writer.send(this.connection, topic, 0, claims);
  }

  private record(symbol: string, partition: number): void {
    if (this.owners.has(symbol)) return;
    this.owners.set(symbol, partition);
    if (partition === this.place.partition) this.owned++;
  }
}
