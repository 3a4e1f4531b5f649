import { BlockMerger } from './block-merger.ts';
import type { Summary } from './estimator.ts';
import { Rows } from './rows.ts';
import { type Span, subtractSpan } from './span.ts';

/** Which rows count: the latest `count`, those in `(time − span, time]`, all, or all with weight 2^(−age/halfLife). */
export type WindowSpec = { count: number } | { span: Span } | { halfLife: number } | 'all';

/** How a run of rows becomes a summary. */
export interface Fold<S extends Summary> {
  create(): S;
  /**
   * Adds the rows from position `from` on. Those before it, up to `lookback` of them and never from outside the
   * window, are there for lags only. `weights`, if given, lines up with the columns.
   */
  add(summary: S, columns: Float64Array[], from: number, weights?: Float64Array): void;
  lookback: number;
}

export interface WindowOptions {
  /** Numbers in a row. The first is its time in milliseconds, which must not go backwards. */
  width: number;
  /** Rows summarised together. A read folds at most about twice this many. */
  blockSize: number;
  /** How many of the latest rows an unbounded window keeps. */
  keep?: number;
}

/** What a window holds besides its rows. */
export interface WindowMarks {
  start: number;
  end: number;
  firstTime: number | null;
  sealedEnd: number;
}

/**
 * Sliding, exponential and whole-history windows over any summary.
 *
 * A read folds the few rows at the window's ends and merges them with stored summaries of the blocks between, so
 * its cost does not depend on the window's length. Nothing is ever subtracted: a wild row that has left leaves
 * no rounding error behind. The latest row is never in a stored summary, so it can still be corrected.
 */
export class Window<S extends Summary> {
  #rows: Rows;
  #firstTime: number | null = null;
  /** Unbounded windows: the summary of all rows before `#sealedEnd`, weighted as of the last of them. */
  #sealed?: S;
  #sealedEnd = 0;
  #blocks?: BlockMerger<S>;
  readonly #spec: WindowSpec;
  readonly #fold: Fold<S>;
  readonly #options: WindowOptions;
  readonly #sliding: boolean;
  readonly #halfLife?: number;

  constructor(spec: WindowSpec, fold: Fold<S>, options: WindowOptions) {
    this.#spec = spec;
    this.#fold = fold;
    this.#options = options;
    this.#rows = new Rows(options.width);
    this.#halfLife = spec !== 'all' && 'halfLife' in spec ? spec.halfLife : undefined;
    this.#sliding = spec !== 'all' && this.#halfLife === undefined;
  }

  /** The rows still held: the whole of a sliding window, the latest of an unbounded one. */
  get rows(): Rows {
    return this.#rows;
  }

  /** Rows in the window. */
  get count(): number {
    return this.#rows.end - (this.#sliding ? this.#rows.start : 0);
  }

  /** The time of the window's first row. */
  get firstTime(): number | null {
    return this.#sliding && this.count > 0 ? this.#rows.at(this.#rows.start, 0) : this.#firstTime;
  }

  append(row: ArrayLike<number>): void {
    if (this.#rows.end - this.#sealedEnd === this.#options.blockSize && !this.#sliding) this.#seal();
    this.#rows.append(row);
    this.#firstTime ??= row[0];
    this.#evict(row[0]);
  }

  replaceLast(row: ArrayLike<number>): void {
    this.#rows.replaceLast(row);
    this.#evict(row[0]);
  }

  /** A fresh summary of the window. */
  summary(): S {
    const { start, end } = this.#rows;
    const { blockSize } = this.#options;
    const summary = this.#fold.create();
    if (!this.#sliding) {
      if (this.#sealed) summary.merge(this.#sealed);
      return this.#extendSealed(summary);
    }
    if (end - start <= 2 * blockSize + this.#fold.lookback) return this.#add(summary, start, end);

    // A stored block looks back before its first row, so it must start that far inside the window.
    const from = Math.ceil((start + this.#fold.lookback) / blockSize);
    const to = Math.floor((end - 1) / blockSize);
    this.#blocks ??= new BlockMerger(
      () => this.#fold.create(),
      (block) => this.#add(this.#fold.create(), block * blockSize, (block + 1) * blockSize),
    );
    this.#add(summary, start, from * blockSize).merge(this.#blocks.merged(from, to));
    return this.#add(summary, to * blockSize, end);
  }

  /** The small part of the state. With the rows and `sealedSnapshot` it is all that `restore` needs. */
  marks(): WindowMarks {
    const { start, end } = this.#rows;
    return { start, end, firstTime: this.#firstTime, sealedEnd: this.#sealedEnd };
  }

  /** Changes only when `marks().sealedEnd` does. */
  sealedSnapshot(): unknown {
    return this.#sealed?.snapshot() ?? null;
  }

  restore(marks: WindowMarks, rows: Iterable<ArrayLike<number>>, sealed: unknown): void {
    this.#rows = new Rows(this.#options.width, marks.start);
    for (const row of rows) this.#rows.append(row);
    this.#firstTime = marks.firstTime;
    this.#sealedEnd = marks.sealedEnd;
    this.#blocks = undefined;
    this.#sealed = sealed === null ? undefined : this.#fold.create();
    this.#sealed?.restore(sealed);
  }

  #evict(time: number): void {
    const spec = this.#spec;
    const rows = this.#rows;
    if (spec === 'all' || 'halfLife' in spec) {
      // One row more than the lookback: the time of the last sealed row dates the sealed weights.
      const needed = Math.min(
        this.#sealedEnd - this.#fold.lookback - 1,
        rows.end - (this.#options.keep ?? 0),
      );
      rows.start = Math.max(rows.start, needed);
    } else if ('count' in spec) {
      rows.start = Math.max(rows.start, rows.end - spec.count);
    } else {
      const edge = subtractSpan(time, spec.span);
      while (rows.start < rows.end - 1 && rows.at(rows.start, 0) <= edge) rows.start++;
    }
  }

  #seal(): void {
    this.#sealed = this.#extendSealed(this.#sealed ?? this.#fold.create());
    this.#sealedEnd = this.#rows.end;
  }

  /** Ages a summary of the sealed rows to the latest time and adds the rows after them. */
  #extendSealed(summary: S): S {
    const rows = this.#rows;
    if (this.#halfLife !== undefined && this.#sealedEnd > 0) {
      summary.decay(2 ** ((rows.at(this.#sealedEnd - 1, 0) - rows.at(rows.end - 1, 0)) / this.#halfLife));
    }
    return this.#add(summary, this.#sealedEnd, rows.end);
  }

  #add(summary: S, from: number, to: number): S {
    if (from === to) return summary;
    const first = Math.max(this.#rows.start, from - this.#fold.lookback);
    const columns = this.#rows.slice(first, to);
    this.#fold.add(summary, columns, from - first, this.weights(columns[0]));
    return summary;
  }

  /** The weights of rows at `times`, as of the latest row; undefined unless the window is exponential. */
  weights(times: Float64Array): Float64Array | undefined {
    const halfLife = this.#halfLife;
    if (halfLife === undefined) return undefined;
    const now = this.#rows.at(this.#rows.end - 1, 0);
    const weights = new Float64Array(times.length);
    for (let row = 0; row < times.length; row++)
      weights[row] = Math.exp((Math.LN2 * (times[row] - now)) / halfLife);
    return weights;
  }
}
