import type { Database } from './database.ts';
import { formatSize } from './options.ts';

/** The share of the limit that is freed at a time. */
const SLACK = 0.03;
/** More than SQLite adds to a record: its row, its index entries and the unused end of a page. */
const OVERHEAD = 4096;

/** The most that any of `counts` may keep, at least one, for `excess` to go in all. */
function evenCap(counts: number[], excess: number): number {
  const descending = counts.toSorted((a, b) => b - a);
  let sum = 0;
  for (const [index, count] of descending.entries()) {
    const cap = Math.floor(((sum += count) - excess) / (index + 1));
    if (cap >= (descending[index + 1] ?? 1)) return cap;
  }
  return 1;
}

/**
 * Keeps a store within its size. The symbols that have the most estimates lose their oldest, so that a busy one does
 * not push out a quiet one. Each symbol's latest stays, whatever the limit.
 */
export class SizeLimit {
  /** Bytes that surely fit before the size need be looked at again. */
  private room = 0;
  private readonly told = new Set<string>();

  constructor(
    private readonly database: Database,
    public bytes: number,
    private readonly tell: (message: string) => void,
  ) {}

  /** Makes room for a record, and gives the number of estimates that it cost. */
  reserve(length: number): number {
    const needed = length + OVERHEAD;
    if (this.room < needed) this.measure();
    const dropped = this.room < needed ? this.free(needed + SLACK * this.bytes) : 0;
    this.room -= needed;
    return dropped;
  }

  /** Lowers the limit below the size that has just filled the disk. */
  shrink(): void {
    this.bytes = Math.floor(0.7 * (this.bytes - this.room));
    this.room = 0;
    this.tellOnce('has filled its disk, so its limit is lowered until it fits');
  }

  private measure(): void {
    this.room = this.bytes - this.database.size();
  }

  /** Drops estimates until `wanted` bytes are free or only the latest are left, and gives their number. */
  private free(wanted: number): number {
    let dropped = 0;
    while (this.room < wanted) {
      const count = this.drop((wanted - this.room) / (this.bytes - this.room));
      if (count === 0) break;
      dropped += count;
      this.measure();
    }
    this.tellOnce(
      this.room < 0
        ? "cannot hold even each symbol's latest estimate, and keeps those alone"
        : 'is full, so the oldest estimates of the symbols that have the most are being dropped',
    );
    // A store that cannot fit would otherwise be searched again for every record.
    this.room = Math.max(this.room, wanted);
    return dropped;
  }

  /** Drops that share of all estimates, and gives their number. */
  private drop(share: number): number {
    const { database } = this;
    const held = database.rows<[number, number]>('SELECT symbol, count(*) FROM estimates GROUP BY symbol');
    const counts = held.map(([, count]) => count);
    const cap = evenCap(counts, Math.ceil(share * counts.reduce((sum, count) => sum + count, 0)));
    let dropped = 0;
    for (const [symbol, count] of held.filter(([, count]) => count > cap)) {
      const oldest = `SELECT serial, time FROM estimates
        WHERE symbol = ?1 AND serial != (SELECT latest FROM symbols WHERE id = ?1) ORDER BY time, standing LIMIT ?2`;
      const values = [symbol, count - cap];
      database.run(
        `UPDATE symbols SET dropped_to = (SELECT max(time) FROM (${oldest})) WHERE id = ?1`,
        ...values,
      );
      dropped += database.run(
        `DELETE FROM estimates WHERE serial IN (SELECT serial FROM (${oldest}))`,
        ...values,
      );
    }
    return dropped;
  }

  private tellOnce(what: string): void {
    if (this.told.has(what)) return;
    this.told.add(what);
    this.tell(`The history ${what} (${formatSize(this.bytes)} in ${this.database.name}); see --store-size.`);
  }
}
