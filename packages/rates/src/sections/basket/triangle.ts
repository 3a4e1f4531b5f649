// Symmetric matrices as their lower triangles, which halves a large basket's state.
import { zeros } from '@driftline/numerics';

/** Row i has the entries of columns 0 to i. */
export type Triangle = number[][];

export function newTriangle(size: number): Triangle {
  return Array.from({ length: size }, (_, row) => zeros(row + 1));
}

export function entryOf(triangle: Triangle, row: number, column: number): number {
  return row >= column ? triangle[row][column] : triangle[column][row];
}

export function setEntry(triangle: Triangle, row: number, column: number, value: number): void {
  triangle[Math.max(row, column)][Math.min(row, column)] = value;
}

/** Some rows and columns, as a full matrix. */
export function blockOf(triangle: Triangle, rows: readonly number[], columns = rows): number[][] {
  return rows.map((row) => {
    const entries = zeros(columns.length);
    for (let at = 0; at < columns.length; at++) entries[at] = entryOf(triangle, row, columns[at]);
    return entries;
  });
}

/** v·v′. */
export function outerOf(vector: readonly number[]): Triangle {
  return vector.map((factor, row) => {
    const entries = vector.slice(0, row + 1);
    for (let column = 0; column <= row; column++) entries[column] *= factor;
    return entries;
  });
}

/** Replaces `target` with `kept · target + added · other`. */
export function blend(target: Triangle, kept: number, other: Triangle, added: number): void {
  for (let row = 0; row < target.length; row++) {
    const [entries, others] = [target[row], other[row]];
    for (let column = 0; column <= row; column++)
      entries[column] = kept * entries[column] + added * others[column];
  }
}
