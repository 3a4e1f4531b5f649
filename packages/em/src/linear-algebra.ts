import { CholeskyDecomposition, Matrix } from 'ml-matrix';

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

export function zeros(size: number): number[] {
  return new Array<number>(size).fill(0);
}

export function squareOfZeros(size: number): number[][] {
  return zeros(size).map(() => zeros(size));
}

/** Adds `weight · vector · vectorᵀ` to `matrix`. */
export function addOuter(matrix: number[][], vector: ArrayLike<number>, weight = 1): void {
  for (let row = 0; row < matrix.length; row++) {
    for (let column = 0; column < matrix.length; column++) {
      matrix[row][column] += weight * (vector[row] * vector[column]);
    }
  }
}

/** `bread · meat · breadᵀ`. */
export function sandwich(bread: number[][], meat: number[][]): number[][] {
  return new Matrix(bread).mmul(new Matrix(meat)).mmul(new Matrix(bread).transpose()).to2DArray();
}

/** Cholesky factors of an exactly symmetric matrix; null if a row is, to ten digits, a mix of those before it. */
function factor(matrix: number[][]): CholeskyDecomposition | null {
  if (!matrix.every((row) => row.every(Number.isFinite))) return null;
  const factors = new CholeskyDecomposition(matrix);
  const lower = factors.lowerTriangularMatrix;
  const sound = matrix.every((row, index) => lower.get(index, index) ** 2 > 1e-10 * row[index]);
  return sound && factors.isPositiveDefinite() ? factors : null;
}

/** Solves `matrix · x = vector`. Null unless the matrix is positive definite. */
export function solve(matrix: number[][], vector: number[]): number[] | null {
  return factor(matrix)?.solve(Matrix.columnVector(vector)).getColumn(0) ?? null;
}

/** Null unless the matrix is positive definite. */
export function invert(matrix: number[][]): number[][] | null {
  return factor(matrix)?.solve(Matrix.eye(matrix.length)).to2DArray() ?? null;
}

export function standardErrors(covariance: number[][]): number[] {
  return covariance.map((row, index) => Math.sqrt(Math.max(row[index], 0)));
}
