// Products of small dense arrays. Factorisations are ml-matrix's: see weight-matrix.ts.
// The hot ones are loops, because `map` boxes each number that its callback returns.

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
  const sum = base.slice();
  for (let index = 0; index < sum.length; index++) sum[index] += factor * other[index];
  return sum;
}

/** A·v. */
export function times(matrix: Grid, vector: Vector): number[] {
  const product = new Array<number>(matrix.length);
  for (let row = 0; row < matrix.length; row++) product[row] = dot(matrix[row], vector);
  return product;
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
  for (const row of matrix) {
    for (let index = 0; index < row.length; index++) if (!Number.isFinite(row[index])) return false;
  }
  return true;
}
