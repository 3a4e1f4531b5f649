import { Rows } from './rows.ts';
import { type Span, subtractSpan } from './span.ts';

/** Which rows count: the latest `count`, those in `(time − span, time]`, all, or all with weight 2^(−age/halfLife). */
export type WindowSpec = { count: number } | { span: Span } | { halfLife: number } | 'all';

export interface WindowOptions {
  /** Numbers in a row. The first is its time in milliseconds, which must not go backwards. */
  width: number;
  /** An unbounded window seals its rows this many at a time: they enter its sums for good, and can be let go. */
  sealEvery: number;
  /** How many rows an unbounded window still holds behind the sealed ones, for lags. Default 0. */
  lookback?: number;
  /** How many of the latest rows it holds in any case. Default 0. */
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
 * The rows of a sliding, exponential or whole-history window. `WindowSums` keeps any summary of them up to date.
 * The latest row is never sealed, so it can still be corrected.
 */
export class Window {
  readonly sliding: boolean;
  readonly halfLife?: number;
  /** The rows still held: the whole of a sliding window, the latest of an unbounded one. */
  rows: Rows;
  /** The number of the first row that is not sealed. */
  sealedEnd = 0;
  /** Called when all rows are about to be sealed. */
  readonly beforeSealing: (() => void)[] = [];
  #firstTime: number | null = null;
  readonly #spec: WindowSpec;
  readonly #options: WindowOptions;

  constructor(spec: WindowSpec, options: WindowOptions) {
    this.#spec = spec;
    this.#options = options;
    this.rows = new Rows(options.width);
    this.halfLife = spec !== 'all' && 'halfLife' in spec ? spec.halfLife : undefined;
    this.sliding = spec !== 'all' && this.halfLife === undefined;
  }

  /** Rows in the window. */
  get count(): number {
    return this.rows.end - (this.sliding ? this.rows.start : 0);
  }

  /** The time of the window's first row. */
  get firstTime(): number | null {
    return this.sliding && this.count > 0 ? this.rows.at(this.rows.start, 0) : this.#firstTime;
  }

  append(row: ArrayLike<number>): void {
    if (!this.sliding && this.rows.end - this.sealedEnd === this.#options.sealEvery) {
      for (const seal of this.beforeSealing) seal();
      this.sealedEnd = this.rows.end;
    }
    this.rows.append(row);
    this.#firstTime ??= row[0];
    this.#evict(row[0]);
  }

  replaceLast(row: ArrayLike<number>): void {
    this.rows.replaceLast(row);
    this.#evict(row[0]);
  }

  /** Rows `from` up to `to` by column, with their weights as of the last of them if the window is exponential. */
  slice(from: number, to: number): { columns: Float64Array[]; weights?: Float64Array } {
    const columns = this.rows.slice(from, to);
    if (this.halfLife === undefined) return { columns };
    const weights = new Float64Array(to - from);
    for (let row = from; row < to; row++) weights[row - from] = this.weightOf(row, to - 1);
    return { columns, weights };
  }

  /** The weight that one row has left by the time of a later one. */
  weightOf(row: number, asOf: number): number {
    const age = this.rows.at(asOf, 0) - this.rows.at(row, 0);
    return Math.exp((-Math.LN2 * age) / (this.halfLife ?? Infinity));
  }

  marks(): WindowMarks {
    const { start, end } = this.rows;
    return { start, end, firstTime: this.#firstTime, sealedEnd: this.sealedEnd };
  }

  restore(marks: WindowMarks, rows: Iterable<ArrayLike<number>>): void {
    this.rows = new Rows(this.#options.width, marks.start);
    for (const row of rows) this.rows.append(row);
    this.#firstTime = marks.firstTime;
    this.sealedEnd = marks.sealedEnd;
  }

  #evict(time: number): void {
    const spec = this.#spec;
    const { rows } = this;
    if (spec === 'all' || 'halfLife' in spec) {
      const { lookback = 0, keep = 0 } = this.#options;
      // One row more than the lookback: the time of the last sealed row dates the sealed weights.
      rows.start = Math.max(rows.start, Math.min(this.sealedEnd - lookback - 1, rows.end - keep));
    } else if ('count' in spec) {
      rows.start = Math.max(rows.start, rows.end - spec.count);
    } else {
      const edge = subtractSpan(time, spec.span);
      while (rows.start < rows.end - 1 && rows.at(rows.start, 0) <= edge) rows.start++;
    }
  }
}
