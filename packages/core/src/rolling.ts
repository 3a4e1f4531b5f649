import { checkBatch, type Columns, type Estimator, type MergeableEstimator } from './estimator.ts';
import { WindowSums } from './window-sums.ts';
import { Window, type WindowMarks, type WindowSpec } from './window.ts';

export interface RollingSnapshot {
  marks: WindowMarks;
  rows: number[][];
  sealed: unknown;
}

type RowOf<Inner> = Inner extends { update(...row: infer Row extends number[]): void } ? Row : never;
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- rows are parameters, so no narrower type fits all
type AnyMergeable = MergeableEstimator<any, unknown>;

/**
 * Any mergeable estimator over a window. Rows gain a leading time, in milliseconds, that must not go backwards:
 * `new Rolling(() => new Moments(), { count: 500 }).update(time, value)`.
 * An update is O(1); a read folds about `blockSize` rows and merges twice, whatever the window's length.
 */
export class Rolling<Inner extends AnyMergeable> implements Estimator<
  [time: number, ...RowOf<Inner>],
  ReturnType<Inner['read']>,
  RollingSnapshot | null
> {
  readonly #create: () => Inner;
  readonly #spec: WindowSpec;
  readonly #blockSize: number;
  /** Opened by the first row, which tells how wide rows are. */
  #window?: Window;
  #sums?: WindowSums<Inner>;

  constructor(create: () => Inner, spec: WindowSpec, { blockSize = 128 } = {}) {
    this.#create = create;
    this.#spec = spec;
    this.#blockSize = blockSize;
  }

  update(...row: [time: number, ...RowOf<Inner>]): void {
    if (!row.every(Number.isFinite)) throw new RangeError(`the row ${row.join(', ')} is not finite`);
    this.#checkOrder([row[0]]);
    (this.#window ?? this.#open(row.length)).append(row);
  }

  /** The window decides the weights, so there are none to give. */
  updateBatch(columns: Columns<[time: number, ...RowOf<Inner>]>): void {
    const fields: Float64Array[] = columns;
    checkBatch(fields);
    this.#checkOrder(fields[0]);
    const window = this.#window ?? this.#open(fields.length);
    const row = new Float64Array(fields.length);
    for (let index = 0; index < fields[0].length; index++) {
      for (let field = 0; field < row.length; field++) row[field] = fields[field][index];
      window.append(row);
    }
  }

  /** A fresh estimator that has seen just the window. */
  current(): Inner {
    return this.#sums?.read() ?? this.#create();
  }

  read(): ReturnType<Inner['read']> {
    return this.current().read() as ReturnType<Inner['read']>;
  }

  snapshot(): RollingSnapshot | null {
    if (!this.#window?.count) return null;
    const marks = this.#window.marks();
    const columns = this.#window.rows.slice(marks.start, marks.end);
    const rows = Array.from(columns[0], (_, row) => columns.map((column) => column[row]));
    return { marks, rows, sealed: this.#sums?.snapshot() };
  }

  restore(snapshot: RollingSnapshot | null): void {
    this.#window = this.#sums = undefined;
    if (snapshot) this.#open(snapshot.rows[0].length, snapshot);
  }

  #open(width: number, snapshot?: RollingSnapshot): Window {
    const window = (this.#window = new Window(this.#spec, { width, sealEvery: this.#blockSize }));
    const add = (inner: Inner, from: number, to: number): void => {
      const { columns, weights } = window.slice(from, to);
      inner.updateBatch(columns.slice(1), weights);
    };
    this.#sums = new WindowSums(window, { create: this.#create, add, lookback: 0 }, this.#blockSize);
    if (snapshot) window.restore(snapshot.marks, snapshot.rows);
    this.#sums.restore(snapshot?.sealed);
    return window;
  }

  #checkOrder(times: ArrayLike<number>): void {
    const rows = this.#window?.rows;
    let latest = rows?.end ? rows.at(rows.end - 1, 0) : -Infinity;
    for (let row = 0; row < times.length; row++) {
      if (times[row] < latest) throw new RangeError(`time ${times[row]} at row ${row} is before ${latest}`);
      latest = times[row];
    }
  }
}
