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
  /**
   * How many of the window's latest rows `truncate` may take back. They stay unsealed, and rows are held from the
   * multiple of `sealEvery` before them. Without it, only `replaceLast` changes a row.
   */
  revisable?: number;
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
  /** The rows still held: at least the whole of a sliding window, and the latest of an unbounded one. */
  rows: Rows;
  /** The number of the first row that is both held and in the window. */
  first = 0;
  /** Rows from this number on may yet be taken back, so they push no earlier row out of reach. */
  provisional = Infinity;
  /** The number of the first row that is not sealed. */
  sealedEnd = 0;
  /** Told when the rows before `end` are about to be sealed, and when those from `from` on may have changed. */
  readonly listeners: { sealing(end: number): void; changed(from: number): void }[] = [];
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
    return this.rows.end - (this.sliding ? this.first : 0);
  }

  /** The time of the window's first row. */
  get firstTime(): number | null {
    return this.sliding && this.count > 0 ? this.rows.at(this.first, 0) : this.#firstTime;
  }

  /** The number of the first row that `truncate` can take back. */
  get firstRevisable(): number {
    return Math.max(this.rows.start, this.sealedEnd);
  }

  append(row: ArrayLike<number>): void {
    this.rows.append(row);
    this.#firstTime ??= row[0];
    this.#advance();
  }

  replaceLast(row: ArrayLike<number>): void {
    this.rows.replaceLast(row);
    this.#advance();
  }

  /** Changes the leading numbers of a row that `truncate` could take back. Its time must stay. */
  amend(number: number, row: ArrayLike<number>): void {
    this.rows.set(number, row);
    for (const listener of this.listeners) listener.changed(number);
  }

  /** Takes back the rows from `end` on. Those that they had pushed out of a sliding window return, if still held. */
  truncate(end: number): void {
    if (end < this.firstRevisable) throw new RangeError(`row ${end} is sealed or no longer held`);
    this.rows.end = end;
    if (end === 0) this.#firstTime = null;
    this.first = this.#firstAsOf(end);
    for (const listener of this.listeners) listener.changed(end);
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
    this.first = this.#firstAsOf(this.rows.end);
  }

  /** Moves the window up to its latest row, and seals or lets go of the rows that can no longer change. */
  #advance(): void {
    const { rows } = this;
    const { sealEvery, lookback = 0, keep = 0, revisable } = this.#options;
    const firmEnd = Math.min(this.provisional, rows.end);
    const first = this.#firstAsOf(firmEnd);
    // The row before the window is held too, so that rows can be put between the two.
    const reach = Math.max(first - 1, firmEnd - (revisable ?? 1), 0);
    const boundary = reach - (reach % sealEvery);
    if (this.sliding) {
      rows.start = revisable ? Math.max(rows.start, Math.min(first, boundary)) : first;
      this.first = firmEnd === rows.end ? first : this.#firstAsOf(rows.end);
      return;
    }
    if (boundary > this.sealedEnd) {
      for (const listener of this.listeners) listener.sealing(boundary);
      this.sealedEnd = boundary;
    }
    // One row more than the lookback: the time of the last sealed row dates the sealed weights.
    this.first = rows.start = Math.max(rows.start, Math.min(this.sealedEnd - lookback - 1, firmEnd - keep));
  }

  /** What `first` is when the rows end at `end`. */
  #firstAsOf(end: number): number {
    const spec = this.#spec;
    const { rows } = this;
    if (spec === 'all' || 'halfLife' in spec || end <= rows.start) return rows.start;
    if ('count' in spec) return Math.max(rows.start, end - spec.count);
    const edge = subtractSpan(rows.at(end - 1, 0), spec.span);
    return Math.min(
      rows.search((time) => time > edge),
      end - 1,
    );
  }
}
