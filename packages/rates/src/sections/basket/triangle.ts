// Symmetric matrices as their lower triangles, which halves a large basket's state and most of its arithmetic.
import { type Grid, type Vector, zeros } from '@driftline/numerics';

/** Row 0's entry, then row 1's two, and so on. */
export type Triangle = number[];

export function newTriangle(size: number): Triangle {
  return zeros(indexOf(size, 0));
}

/** Where an entry is, on either side of the diagonal. */
export function indexOf(row: number, column: number): number {
  return row >= column ? ((row * (row + 1)) >> 1) + column : ((column * (column + 1)) >> 1) + row;
}

/** Some rows and columns, as a full matrix. */
export function blockOf(triangle: Triangle, rows: readonly number[], columns = rows): number[][] {
  return rows.map((row) => {
    const entries = zeros(columns.length);
    for (let at = 0; at < columns.length; at++) entries[at] = triangle[indexOf(row, columns[at])];
    return entries;
  });
}

/** The triangle of some rows and the same columns, times `factor`, with `added` on its diagonal. */
export function partOf(triangle: Triangle, rows: readonly number[], added: Vector, factor = 1): Triangle {
  const part = newTriangle(rows.length);
  for (let row = 0, at = 0; row < rows.length; row++) {
    for (let column = 0; column <= row; column++)
      part[at++] = factor * triangle[indexOf(rows[row], rows[column])];
    part[at - 1] += added[row];
  }
  return part;
}

/** v·v′. */
export function outerOf(vector: Vector): Triangle {
  const outer = newTriangle(vector.length);
  for (let row = 0, at = 0; row < vector.length; row++)
    for (let column = 0; column <= row; column++) outer[at++] = vector[row] * vector[column];
  return outer;
}

/** A·diag(weights)·A′. */
export function gramOf(rows: Grid, weights: Vector): Triangle {
  const gram = newTriangle(rows.length);
  for (let row = 0, at = 0; row < rows.length; row++) {
    for (let column = 0; column <= row; column++) {
      const [left, right] = [rows[row], rows[column]];
      let sum = 0;
      for (let index = 0; index < weights.length; index++) sum += left[index] * weights[index] * right[index];
      gram[at++] = sum;
    }
  }
  return gram;
}

/** v′·M·v. */
export function varianceAlong(triangle: Triangle, vector: Vector): number {
  let total = 0;
  for (let row = 0, at = 0; row < vector.length; row++) {
    let sum = 0;
    for (let column = 0; column < row; column++) sum += triangle[at++] * vector[column];
    total += vector[row] * (2 * sum + triangle[at++] * vector[row]);
  }
  return total;
}

/** Replaces `target` with `kept · target + added · other`. */
export function blend(target: Triangle, kept: number, other: Triangle, added: number): void {
  for (let at = 0; at < target.length; at++) target[at] = kept * target[at] + added * other[at];
}
