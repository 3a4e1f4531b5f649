import type { Writable } from 'node:stream';
import { type Cursor, formatCursor, furthest, isAhead, parseCursor } from '../store/cursor.ts';
import type { Entry, EstimateLog } from './estimate-log.ts';

export interface StreamRequest {
  /** Default: all. */
  symbols?: Set<string>;
  /** Each symbol's latest estimate first, or all that the log still holds. */
  from: 'latest' | 'beginning';
  /** Where an earlier connection stopped. It overrides `from` if it belongs to this log. */
  cursor?: Cursor;
}

/** Heartbeats in a row that may find a reader's socket full before it is cut off. */
const MOST_STALLED_BEATS = 4;

/** One reader of the log. It writes only while the socket takes more, so nothing queues up behind a slow one. */
export class Subscription {
  /** The serials of the latest estimates that are still to be sent, the next one last. */
  private readonly opening: number[] = [];
  /** After those, it goes on from here. */
  private serial = 0;
  private readonly symbols?: Set<string>;
  /** What an earlier connection sent. */
  private readonly resumed?: Cursor;
  /** The log's end when the reader came, until it has been told that it is past that. */
  private backlogEnd: number;
  private stalledBeats = 0;

  constructor(
    private readonly log: EstimateLog,
    private readonly output: Writable,
    { symbols, from, cursor }: StreamRequest,
  ) {
    const { heads, end } = log.store;
    this.symbols = symbols;
    this.backlogEnd = end;
    const place = cursor && log.placeOf(cursor);
    if (place !== undefined) {
      this.serial = place;
      this.resumed = cursor;
    } else if (from === 'latest') {
      const serials = [...(symbols ?? heads.keys())].flatMap((symbol) => heads.get(symbol)?.serial ?? []);
      this.opening = serials.sort((a, b) => b - a);
      this.serial = end;
    }
    output.on('drain', () => {
      this.stalledBeats = 0;
      this.send();
    });
  }

  /** Writes what has arrived since the last call, as far as the socket allows. */
  send(): void {
    const { log, output, opening } = this;
    if (output.writableNeedDrain || output.destroyed) return;
    while (opening.length > 0) {
      const entry = log.at(opening.pop() as number);
      if (entry && !output.write(entry.event())) return;
    }
    for (let entries; (entries = log.after(this.serial, this.symbols)).length > 0;)
      for (const entry of entries) {
        if (entry.serial > this.backlogEnd) this.endBacklog();
        this.serial = entry.serial;
        const event = this.eventOf(entry);
        if (event && !output.write(event)) return;
      }
    this.serial = log.store.end;
    if (this.backlogEnd !== Infinity) this.endBacklog();
  }

  /** Shows proxies and the reader that the stream is alive, and cuts off a reader that is not. */
  heartbeat(): void {
    if (!this.output.writableNeedDrain) this.output.write(':\n\n');
    else if (++this.stalledBeats >= MOST_STALLED_BEATS) this.output.destroy();
  }

  private endBacklog(): void {
    this.backlogEnd = Infinity;
    this.output.write(': caught up\n\n');
  }

  /**
   * Another server interleaves partitions differently, so the reader may have had this entry, and its id must not
   * take the reader back.
   */
  private eventOf(entry: Entry): Buffer | undefined {
    const { resumed } = this;
    if (!resumed || !entry.cursor.startsWith(resumed.source)) return entry.event();
    if (entry.offset < (resumed.reached[entry.partition] ?? 0)) return undefined;
    const { source, reached } = parseCursor(entry.cursor) as Cursor;
    if (!isAhead(resumed.reached, reached)) return entry.event();
    return entry.event(formatCursor({ source, reached: furthest(resumed.reached, reached) }));
  }
}
