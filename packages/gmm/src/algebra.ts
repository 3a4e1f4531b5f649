// Products of small dense arrays. Factorisations are ml-matrix's: see weight-matrix.ts.

export type Vector = readonly number[];
/** A matrix, by rows. */
export type Grid = readonly Vector[];

export function dot(left: Vector, right: Vector): number {
  let sum = 0;
  for (let index = 0; index < left.length; index++) sum += left[index] * right[index];
  return sum;
}

/** `base + factor · other`. */
export function plus(base: Vector, other: Vector, factor = 1): number[] {
  return base.map((value, index) => value + factor * other[index]);
}

/** A·v. */
export function times(matrix: Grid, vector: Vector): number[] {
  return matrix.map((row) => dot(row, vector));
}

/** v′·A·v. */
export function quadraticForm(matrix: Grid, vector: Vector): number {
  let sum = 0;
  for (let row = 0; row < matrix.length; row++) sum += vector[row] * dot(matrix[row], vector);
  return sum;
}

/** A·B·A′, for a symmetric B. */
export function sandwich(outer: Grid, inner: Grid): number[][] {
  return outer.map((row) => times(outer, times(inner, row)));
}

export function transpose(matrix: Grid): number[][] {
  return (matrix[0] ?? []).map((_, column) => matrix.map((row) => row[column]));
}

export function identity(size: number): number[][] {
  const zeros = new Array<number>(size).fill(0);
  return zeros.map((_, index) => zeros.with(index, 1));
}

export function allFinite(matrix: Grid): boolean {
  return matrix.every((row) => row.every(Number.isFinite));
}
