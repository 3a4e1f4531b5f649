/**
 * A symbol's state is some hundred times a tick's size, and changes with every step. So it is stored only at
 * checkpoints, and a commit in between logs the ticks that it took, for a restore to take again. The rows are:
 *
 *   [SYMBOL,TIME,RATE,[PARTITION,OFFSET],DETAILS?]    a tick, and its origin in the ticks topic
 *   SYMBOL                                            an estimate was published
 */
import { setImmediate as yieldToLoop } from 'node:timers/promises';
import type { Estimate } from '@driftline/rates/record';
import type { Origin, Tick } from '@driftline/schema';
import { packRows, unpackRows } from './json-rows.ts';
import type { Processor, StatePart } from './processor.ts';
import { rowOf, tickOf, type TickRow } from './tick-rows.ts';

type Row = TickRow<[partition: number, offset: number]>;

/** What a restore may have to redo, for each symbol of the last checkpoint. At one tick a second both are 3 minutes. */
const REDONE = { ticks: 180, estimates: 3 };
/**
 * The count of symbols is held within these bounds. Below them, a busy feed would make every commit a checkpoint to
 * save a restore some milliseconds; above them, a checkpoint would hold the process up for long.
 */
const SYMBOLS = { least: 50, most: 2000 };
const MOST_PAGES = 5000;

/** What one commit stores: pages of the journal from `first` on, or the parts of a checkpoint, which empties it. */
export interface StateUpdate {
  parts: StatePart[];
  pages: string[];
  first: number;
}

/** Chooses between a checkpoint and the journal. The first commit after a restore is a checkpoint. */
export class Journal {
  /** What the journal may still take. Below zero a checkpoint is due, and nothing is logged. */
  private room = { ticks: -1, estimates: -1 };
  private length = 0;
  private unsaved: { ticks: Tick[]; published: string[] }[] = [];

  constructor(
    private readonly processor: Processor,
    private readonly ticksTopic: string,
  ) {}

  private get isFull(): boolean {
    return this.room.ticks < 0 || this.room.estimates < 0 || this.length >= MOST_PAGES;
  }

  add(ticks: Tick[], estimates: Estimate[]): void {
    this.room.ticks -= ticks.length;
    this.room.estimates -= estimates.length;
    if (this.isFull) this.unsaved = [];
    else this.unsaved.push({ ticks, published: estimates.map(({ symbol }) => symbol) });
  }

  /** Makes the next commit a checkpoint. */
  close(): void {
    this.room.ticks = -1;
  }

  save(): StateUpdate {
    const unsaved = this.unsaved.splice(0);
    if (this.isFull) {
      const parts = this.processor.changes();
      const changed = new Set(parts.map(({ symbol }) => symbol)).size;
      const symbols = Math.min(Math.max(changed, SYMBOLS.least), SYMBOLS.most);
      this.room = { ticks: REDONE.ticks * symbols, estimates: REDONE.estimates * symbols };
      return { parts, pages: [], first: (this.length = 0) };
    }
    const rows = unsaved.flatMap(({ ticks, published }) => [
      ...ticks.map((tick) => this.rowOf(tick)),
      ...published,
    ]);
    const update = { parts: [], pages: [...packRows(rows)], first: this.length };
    this.length += update.pages.length;
    return update;
  }

  private rowOf(tick: Tick): Row {
    const { source, position } = tick.origin as Origin;
    return rowOf(tick, [Number(source.slice(this.ticksTopic.length + 1)), position]);
  }
}

/** Brings a processor from the checkpoint to the last commit, and gives the symbols that this touched. */
export async function redo(pages: string[], processor: Processor, ticksTopic: string): Promise<string[]> {
  /** By symbol, the estimates that were published less those made again. Other options may make more or fewer. */
  const surplus = new Map<string, number>();
  const count = (symbol: string, by: number): unknown => surplus.set(symbol, (surplus.get(symbol) ?? 0) + by);
  for (const page of pages) {
    const ticks: Tick[] = [];
    for (const row of unpackRows<Row | string>(page, 'the stored journal')) {
      if (typeof row === 'string') count(row, 1);
      else {
        const [symbol, , , [partition, position]] = row;
        ticks.push(tickOf(row, { source: `${ticksTopic}/${partition}`, position }));
        count(symbol, 0);
      }
    }
    for (const { symbol } of processor.redo(ticks)) count(symbol, -1);
    await yieldToLoop(); // for heartbeats
  }
  for (const [symbol, by] of surplus) if (by !== 0) processor.renumber(symbol, by);
  return [...surplus.keys()];
}
