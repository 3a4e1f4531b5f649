/** One array per field of a row, all of one length. */
export type Columns<Row extends number[]> = { [Field in keyof Row]: Float64Array };

/** State that can be stored. A snapshot is plain JSON, and restoring it continues bit for bit. */
export interface Restorable<Snapshot = unknown> {
  snapshot(): Snapshot;
  /** Replaces all state. The estimator must have been built with the same options. */
  restore(snapshot: Snapshot): void;
}

/** Sums that combine. That is all a window needs: it slides by merging, and never subtracts. */
export interface Summary<Snapshot = unknown> extends Restorable<Snapshot> {
  /** Adds the rows that `later` has seen, which come after this one's. `later` is left as it was. */
  merge(later: this): void;
  /** Multiplies the weight of every row seen so far by `factor`, in [0, 1]. */
  decay(factor: number): void;
}

/**
 * The verbs of every estimator. A row with a non-finite number is refused with a RangeError, and the
 * state stays as it was. `read` changes nothing, and gives `null`, never NaN, for what it cannot tell.
 */
export interface Estimator<Row extends number[], Reading, Snapshot = unknown> extends Restorable<Snapshot> {
  update(...row: Row): void;
  /** Many rows at once, each of weight 1 unless `weights` says otherwise. */
  updateBatch(columns: Columns<Row>, weights?: Float64Array): void;
  read(): Reading;
}

/** An estimator over sums, which any window can hold. */
export interface MergeableEstimator<Row extends number[], Reading, Snapshot = unknown>
  extends Estimator<Row, Reading, Snapshot>, Summary<Snapshot> {}

/** One row as a batch, for estimators whose only loop is the batch loop. */
export function asColumns<Row extends number[]>(row: Row): Columns<Row> {
  return row.map((value) => Float64Array.of(value)) as Columns<Row>;
}

/** Refuses ragged columns, non-finite numbers and negative weights, naming the place. */
export function checkBatch(columns: readonly Float64Array[], weights?: Float64Array): void {
  const rows = columns[0].length;
  (weights ? [...columns, weights] : columns).forEach((column, field) => {
    const name = field === columns.length ? 'weights' : `column ${field}`;
    if (column.length !== rows) throw new RangeError(`${name} has ${column.length} rows, not ${rows}`);
    const least = field === columns.length ? 0 : -Number.MAX_VALUE;
    for (let row = 0; row < rows; row++) {
      const value = column[row];
      if (!(value >= least && value < Infinity)) throw new RangeError(`${name} holds ${value} at row ${row}`);
    }
  });
}
