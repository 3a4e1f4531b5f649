import type { Estimate } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import { formatCursor, type Position } from './cursor.ts';

/** An estimate as it goes out, encoded once for all readers. */
export interface Entry extends Position {
  symbol: string;
  sequence: number;
  /** Its rank in order of arrival, from 1. */
  serial: number;
  /** The same among its symbol's entries, from 0. */
  rank: number;
  /** The serial of its symbol's next entry; Infinity while there is none. */
  supersededBy: number;
  /** By partition, the offsets that a reader has reached once it has this entry. */
  reached: number[];
  /** The whole server-sent event. */
  event: Buffer;
}

const DATA = '\ndata: ';

/** The estimate's JSON within an entry. */
export function jsonOf({ event }: Entry): Buffer {
  return event.subarray(event.indexOf(DATA) + DATA.length, -2);
}

/** JSON leaves these raw, though terminals obey them and some readers split lines at them. */
const UNSAFE = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

/** JSON that is one line of plain text to any reader. */
export function plainJson(value: unknown): string {
  return JSON.stringify(value).replace(UNSAFE, printable);
}

/**
 * Recent estimates in order of arrival, compacted like a Kafka topic: each symbol's latest stays for good, and
 * superseded ones go, oldest first, once they pass `budget` bytes. A reader holds only a serial number, so one
 * that stalls costs no memory: it finds the log thinned when it goes on.
 */
export class EstimateLog {
  /** Each symbol's latest entry, in order of first appearance. */
  readonly latest = new Map<string, Entry>();
  /** By partition, one past the last offset. */
  reached: number[] = [];
  /** The serial of the newest entry. */
  end = 0;
  private entries: Entry[] = [];
  private supersededBytes = 0;

  /** `source` names what offsets count, so that another source's cursor is not mistaken for ours. */
  constructor(
    readonly source: string,
    private readonly budget = 32 * 2 ** 20,
  ) {}

  append(estimate: Estimate, { partition, offset }: Position = { partition: 0, offset: this.end }): void {
    const reached = this.reached.slice();
    while (reached.length < partition) reached.push(0);
    reached[partition] = offset + 1;
    const id = formatCursor({ source: this.source, reached });
    const event = Buffer.from(`id: ${id}${DATA}${plainJson(estimate)}\n\n`);
    const { symbol, sequence } = estimate;
    const previous = this.latest.get(symbol);
    const [serial, rank] = [++this.end, previous ? previous.rank + 1 : 0];
    const entry = {
      symbol,
      sequence,
      partition,
      offset,
      serial,
      rank,
      supersededBy: Infinity,
      reached,
      event,
    };

    if (previous) {
      previous.supersededBy = entry.serial;
      this.supersededBytes += previous.event.length;
    }
    this.latest.set(symbol, entry);
    this.entries.push(entry);
    this.reached = reached;
    if (this.supersededBytes > this.budget) this.compact();
  }

  /** The entries that arrived after `serial`. */
  *after(serial: number): Generator<Entry> {
    const { entries } = this;
    let [low, high] = [0, entries.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (entries[middle].serial <= serial) low = middle + 1;
      else high = middle;
    }
    for (let index = low; index < entries.length; index++) yield entries[index];
  }

  /**
   * Keeps as many entries for each symbol as three quarters of the budget allow, so that a busy symbol does not
   * push out a quiet one, and this pass is paid for by many appends.
   */
  private compact(): void {
    const depths = this.entries.map(({ symbol, rank }) => (this.latest.get(symbol)?.rank ?? rank) - rank);
    const bytesAt = new Float64Array(this.entries.length + 1);
    depths.forEach((depth, index) => (bytesAt[depth] += this.entries[index].event.length));
    let kept = 0;
    this.supersededBytes = 0;
    while (this.supersededBytes + bytesAt[kept + 1] <= 0.75 * this.budget)
      this.supersededBytes += bytesAt[++kept];
    this.entries = this.entries.filter((_, index) => depths[index] <= kept);
  }
}
