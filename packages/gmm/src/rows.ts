import { checkBatch } from '@driftline/core';

/** A checked batch as rows, each with its weight. */
export function rowsOf(
  columns: Float64Array[],
  weights?: Float64Array,
): { rows: number[][]; weights: number[] } {
  checkBatch(columns, weights);
  const rows = Array.from(columns[0], (_, row) => columns.map((column) => column[row]));
  return { rows, weights: weights ? [...weights] : rows.map(() => 1) };
}

/** Refuses a row that holds a non-finite number. */
export function checkRow(row: readonly number[]): void {
  if (!row.every(Number.isFinite)) throw new RangeError(`the row ${row.join(', ')} is not finite`);
}
