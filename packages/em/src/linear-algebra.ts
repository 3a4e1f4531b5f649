import { Matrix } from 'ml-matrix';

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

/**
 * The rows of a symmetric matrix's Cholesky factor; null if a row is, to ten digits, a mix of those before it.
 * Every Newton step of a mixture takes one, and at that size ml-matrix spends longer allocating than computing.
 */
function factor(matrix: number[][]): number[][] | null {
  const lower: number[][] = [];
  for (let index = 0; index < matrix.length; index++) {
    const row = forward(lower, matrix[index]);
    const pivot = matrix[index][index] - dot(row, row);
    if (!(pivot > 1e-10 * Math.abs(matrix[index][index]) && pivot < Infinity)) return null;
    row.push(Math.sqrt(pivot));
    lower.push(row);
  }
  return lower;
}

/** Solves L·x = vector, for as many rows as L has. */
function forward(lower: number[][], vector: number[]): number[] {
  const x: number[] = [];
  for (let row = 0; row < lower.length; row++) x.push((vector[row] - dot(x, lower[row])) / lower[row][row]);
  return x;
}

/** Solves L·Lᵀ·x = vector. */
function substitute(lower: number[][], vector: number[]): number[] {
  const x = forward(lower, vector);
  for (let row = x.length - 1; row >= 0; row--) {
    x[row] /= lower[row][row];
    for (let column = 0; column < row; column++) x[column] -= lower[row][column] * x[row];
  }
  return x;
}

/** Solves `matrix · x = vector`. Null unless the matrix is positive definite. */
export function solve(matrix: number[][], vector: number[]): number[] | null {
  const lower = factor(matrix);
  return lower && substitute(lower, vector);
}

/** Null unless the matrix is positive definite. */
export function invert(matrix: number[][]): number[][] | null {
  const lower = factor(matrix);
  return lower && lower.map((_, index) => substitute(lower, zeros(lower.length).with(index, 1)));
}

export function standardErrors(covariance: number[][]): number[] {
  return covariance.map((row, index) => Math.sqrt(Math.max(row[index], 0)));
}
