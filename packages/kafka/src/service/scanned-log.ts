import type { Connection } from '../wire/connection.ts';
import { type Fetched, type PartitionSource, readPartition } from '../wire/fetch.ts';

/** How much of what the router has fetched is kept for the intake. */
const KEPT_BYTES = 2 ** 22;
/** What a fetch takes besides its records. */
const FETCH_BYTES = 256;

/**
 * A partition of the ticks topic, as far as the router has scanned it. While the intake keeps up, it gets the router's
 * own fetches; in a backlog the router runs ahead, and the intake fetches again.
 */
export class ScannedLog {
  /** The offset after the latest record without a key. */
  keylessUntil = 0;
  private readonly kept: { from: number; fetched: Fetched; bytes: number }[] = [];
  private bytes = 0;

  constructor(
    private readonly connection: Connection,
    private readonly place: PartitionSource,
    /** Where the scan has got to. */
    public end: number,
  ) {}

  get isFull(): boolean {
    return this.bytes >= KEPT_BYTES;
  }

  append(fetched: Fetched): void {
    if (fetched.next > this.end && !this.isFull) {
      const bytes = fetched.records.size + FETCH_BYTES;
      this.kept.push({ from: this.end, fetched, bytes });
      this.bytes += bytes;
    }
    for (const { isKeyed, offset } of fetched.records) if (!isKeyed) this.keylessUntil = offset + 1;
    this.end = fetched.next;
  }

  /** The records from offset `from` up to `until`, and no others. What lies before `from` is let go. */
  async *read(from: number, until: number): AsyncGenerator<Fetched> {
    for (this.release(from); from < until; this.release(from)) {
      const gap = { ...this.place, from, until: Math.min(this.kept.at(0)?.from ?? until, until) };
      const fetches = from < gap.until ? readPartition(this.connection, gap) : [this.kept[0].fetched];
      for await (const fetched of fetches) {
        const records = fetched.records.between(from, until);
        from = Math.min(fetched.next, until);
        yield { ...fetched, records, next: from };
      }
    }
  }

  private release(before: number): void {
    while (this.kept.length > 0 && this.kept[0].fetched.next <= before)
      this.bytes -= this.kept.shift()?.bytes ?? 0;
  }
}
