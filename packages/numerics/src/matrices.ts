// Products of small dense arrays. Factorisations are ml-matrix's: see factorisations.ts.
// The hot ones are loops, because `map` boxes each number that its callback returns, and `fill` leaves compiled code.

/** A vector that is only read. */
export type Vector = readonly number[];
/** A matrix, by rows. */
export type Grid = readonly Vector[];

/** The inner product, over the length of `left`. */
export function dot(left: ArrayLike<number>, right: ArrayLike<number>): number {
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

/** `factor · vector`. */
export function scaled(vector: Vector, factor: number): number[] {
  return plus(zeros(vector.length), vector, factor);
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

/** A′. */
export function transpose(matrix: Grid): number[][] {
  return (matrix[0] ?? []).map((_, column) => {
    const entries = zeros(matrix.length);
    for (let row = 0; row < matrix.length; row++) entries[row] = matrix[row][column];
    return entries;
  });
}

/** Adds `weight · v·v′` to `matrix`, in place. */
export function addOuter(matrix: number[][], vector: ArrayLike<number>, weight = 1): void {
  for (let row = 0; row < matrix.length; row++) {
    for (let column = 0; column < matrix.length; column++) {
      matrix[row][column] += weight * (vector[row] * vector[column]);
    }
  }
}

/** A vector of zeros. */
export function zeros(size: number): number[] {
  const vector = new Array<number>(size);
  for (let index = 0; index < size; index++) vector[index] = 0;
  return vector;
}

/** The square matrix with `entries` on its diagonal and zeros elsewhere. */
export function diagonal(entries: Vector): number[][] {
  return entries.map((entry, index) => {
    const row = zeros(entries.length);
    row[index] = entry;
    return row;
  });
}

/** The identity matrix. */
export function identity(size: number): number[][] {
  return diagonal(zeros(size).map(() => 1));
}

/** The sum of a vector's entries. */
export function sumOf(vector: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < vector.length; index++) sum += vector[index];
  return sum;
}

/** The roots of a covariance matrix's diagonal. A variance that rounding made negative gives 0. */
export function standardErrors(covariance: Grid): number[] {
  return covariance.map((row, index) => Math.sqrt(Math.max(row[index], 0)));
}

/** Whether no entry is NaN or infinite. */
export function allFinite(matrix: Grid): boolean {
  for (const row of matrix) {
    for (let index = 0; index < row.length; index++) if (!Number.isFinite(row[index])) return false;
  }
  return true;
}
