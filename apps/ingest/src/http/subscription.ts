import type { Writable } from 'node:stream';
import { type Cursor, formatCursor, furthest, isAhead } from './cursor.ts';
import { type Entry, type EstimateLog, jsonOf } from './estimate-log.ts';

export interface StreamRequest {
  /** Default: all. */
  symbols?: Set<string>;
  /** Each symbol's latest estimate first, or all that the log still holds. */
  from: 'latest' | 'beginning';
  /** Where an earlier connection stopped. It overrides `from` if it belongs to this log. */
  cursor?: Cursor;
}

/** Heartbeats in a row that may find a reader's socket full before it is cut off. */
const PATIENCE = 4;

/** One reader of the log. It writes only while the socket takes more, so nothing queues up behind a slow one. */
export class Subscription {
  private serial = 0;
  private readonly symbols?: Set<string>;
  /** Entries that were superseded by this serial are not wanted. */
  private readonly joined: number = 0;
  /** By partition, the offsets that an earlier connection sent. */
  private readonly resumed: number[] = [];
  /** The log's end when the reader came, until it has been told that it is past that. */
  private backlogEnd: number;
  private stalledBeats = 0;

  constructor(
    private readonly log: EstimateLog,
    private readonly output: Writable,
    { symbols, from, cursor }: StreamRequest,
  ) {
    this.symbols = symbols;
    this.backlogEnd = log.end;
    // A cursor beyond the log's end comes from a topic that has since been made anew.
    if (cursor?.source === log.source && !isAhead(cursor.reached, log.reached)) this.resumed = cursor.reached;
    else if (from === 'latest') this.joined = log.end;
    output.on('drain', () => {
      this.stalledBeats = 0;
      this.send();
    });
  }

  /** Writes what has arrived since the last call, as far as the socket allows. */
  send(): void {
    if (this.output.writableNeedDrain) return;
    for (const entry of this.log.after(this.serial)) {
      if (entry.serial > this.backlogEnd) this.endBacklog();
      this.serial = entry.serial;
      if (this.wants(entry) && !this.output.write(this.eventOf(entry))) return;
    }
    if (this.backlogEnd !== Infinity) this.endBacklog();
  }

  /** Shows proxies and the reader that the stream is alive, and cuts off a reader that is not. */
  heartbeat(): void {
    if (!this.output.writableNeedDrain) this.output.write(':\n\n');
    else if (++this.stalledBeats >= PATIENCE) this.output.destroy();
  }

  private endBacklog(): void {
    this.backlogEnd = Infinity;
    this.output.write(': caught up\n\n');
  }

  private wants({ symbol, supersededBy, partition, offset }: Entry): boolean {
    return (
      (this.symbols?.has(symbol) ?? true) &&
      supersededBy > this.joined &&
      offset >= (this.resumed[partition] ?? 0)
    );
  }

  /** A restarted server interleaves partitions differently, and its ids must not take the reader back. */
  private eventOf(entry: Entry): Buffer | string {
    if (!isAhead(this.resumed, entry.reached)) return entry.event;
    const id = formatCursor({ source: this.log.source, reached: furthest(this.resumed, entry.reached) });
    return `id: ${id}\ndata: ${jsonOf(entry).toString()}\n\n`;
  }
}
