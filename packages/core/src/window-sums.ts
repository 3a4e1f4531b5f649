import type { Summary } from './estimator.ts';
import type { Window } from './window.ts';

/** How a window's rows become a summary. */
export interface Fold<S extends Summary> {
  create(): S;
  /** Adds rows `from` up to `to`, weighted as of the last of them. */
  add(summary: S, from: number, to: number): void;
  /** How many rows before `from` it reads for lags, where the window has them. */
  lookback: number;
}

/**
 * A summary of a window, kept up to date as the window moves. Nothing is ever subtracted, so a summary needs no
 * inverse, and a wild row that has left leaves no rounding error behind.
 *
 * The rows are cut into blocks, and the blocks in two at a pivot. One stored summary runs from the window's first
 * whole block to the pivot, and one from the pivot to its last. Each is built on a shorter one, as in a Fenwick tree,
 * so O(log n) summaries are held and a row is folded O(log n) times in its life. Their merge is kept too, and a read
 * adds the rows outside it: less than a block at either end. The cuts depend on row numbers alone, so the same window
 * gives the same bits whatever was read before. The latest row is in no stored summary, so it can still be corrected.
 */
export class WindowSums<S extends Summary> {
  readonly #window: Window;
  readonly #fold: Fold<S>;
  readonly #blockSize: number;
  /** Unbounded windows: the sealed rows, weighted as of the last of them. */
  #sealed?: S;
  #from = 0;
  #pivot = 0;
  #to = 0;
  /** By row number: the summary of the rows between it and the pivot. */
  #stored = new Map<number, S>();
  /** The summary of the rows from `#from` up to `#to`. */
  #middle?: S;
  #wasRead = false;

  constructor(window: Window, fold: Fold<S>, blockSize: number) {
    this.#window = window;
    this.#fold = fold;
    this.#blockSize = blockSize;
    window.listeners.push({
      sealing: (end) => (this.#sealed = this.#extend(this.#sealed ?? fold.create(), window.sealedEnd, end)),
      changed: (from) => {
        for (const edge of this.#stored.keys())
          if (Math.max(edge, this.#pivot) > from) this.#stored.delete(edge);
        this.#middle = undefined;
      },
    });
  }

  /** A fresh summary of the window. */
  read(): S {
    const { rows, first, sliding, sealedEnd } = this.#window;
    const size = this.#blockSize;
    const summary = this.#fold.create();
    if (this.#sealed) summary.merge(this.#sealed);
    const start = sliding ? first : sealedEnd;
    // A stored summary looks back before its first row, so it must start that far inside a sliding window.
    const from = sliding ? Math.ceil((start + this.#fold.lookback) / size) * size : start;
    const to = Math.floor((rows.end - 1) / size) * size;
    if (!(to - from > size)) return this.#extend(summary, start, rows.end);

    this.#extend(summary, start, from);
    this.#age(summary, from, to);
    summary.merge(this.#between(from, to));
    // Most windows of a replay are read once, at its end, and need not all hold their summaries at once.
    if (!this.#wasRead) this.#forget();
    this.#wasRead = true;
    return this.#extend(summary, to, rows.end);
  }

  /** The sealed rows' summary, or null if there are none. It changes only when the window's `sealedEnd` does. */
  snapshot(): unknown {
    return this.#sealed?.snapshot() ?? null;
  }

  /** Follows the window's own `restore`. Without a snapshot, those sealed rows that it still holds stand for them all. */
  restore(snapshot: unknown): void {
    const { rows, sealedEnd } = this.#window;
    this.#forget();
    this.#wasRead = false;
    this.#sealed = sealedEnd > 0 ? this.#fold.create() : undefined;
    if (snapshot != null) this.#sealed?.restore(snapshot);
    else if (this.#sealed) this.#fold.add(this.#sealed, rows.start, sealedEnd);
  }

  #forget(): void {
    this.#stored.clear();
    this.#middle = undefined;
  }

  /** The summary of the whole blocks from row `from` up to row `to`. */
  #between(from: number, to: number): S {
    if (this.#middle && from === this.#from && to === this.#to) return this.#middle;
    const size = this.#blockSize;
    const pivot = this.#window.sliding ? pivotOf(from / size, to / size) * size : from;
    const earlier = pivot === this.#pivot ? this.#stored : new Map<number, S>();
    [this.#from, this.#pivot, this.#to, this.#stored] = [from, pivot, to, new Map<number, S>()];
    const halves = [from, to].filter((edge) => edge !== pivot).map((edge) => this.#toPivot(edge, earlier));
    if (halves.length === 1) return (this.#middle = halves[0]);
    const middle = this.#fold.create();
    for (const half of halves) middle.merge(half);
    return (this.#middle = middle);
  }

  /** The summary of the rows between `edge` and the pivot. It and those that it is built on are stored. */
  #toPivot(edge: number, earlier: Map<number, S>): S {
    const blocks = (this.#pivot - edge) / this.#blockSize;
    const nearer = edge + Math.sign(blocks) * (blocks & -blocks) * this.#blockSize;
    const rest = nearer === this.#pivot ? undefined : this.#toPivot(nearer, earlier);
    let summary = earlier.get(edge);
    if (!summary) {
      summary = this.#fold.create();
      if (edge < nearer) this.#fold.add(summary, edge, nearer);
      if (rest) summary.merge(rest);
      if (edge > nearer) this.#extend(summary, nearer, edge);
    }
    this.#stored.set(edge, summary);
    return summary;
  }

  /** Adds rows `from` up to `to` to a summary that ends at `from`. */
  #extend(summary: S, from: number, to: number): S {
    if (from === to) return summary;
    this.#age(summary, from, to);
    this.#fold.add(summary, from, to);
    return summary;
  }

  #age(summary: S, from: number, to: number): void {
    const window = this.#window;
    if (window.halfLife !== undefined && from > 0) summary.decay(window.weightOf(from - 1, to - 1));
  }
}

/** The multiple of the highest power of two from `from` to `to`. It stays put for as long as any number can. */
function pivotOf(from: number, to: number): number {
  if (from === 0) return 0;
  let power = 1;
  while (to - (to % (2 * power)) >= from) power *= 2;
  return to - (to % power);
}
