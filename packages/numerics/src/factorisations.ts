import { CholeskyDecomposition, EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { allFinite, diagonal, type Grid, sandwich, type Vector } from './matrices.ts';

/** A direction with less than this share of variance left is rounding error: it repeats the others. */
const NEGLIGIBLE = 1e-10;

/** An inverse, and the number of directions that it covers. */
export interface Inverse {
  /** A generalised inverse, where the rank is not full. */
  inverse: number[][];
  rank: number;
}

/** By size, made when first needed. */
const identities: Matrix[] = [];

/** The lower triangle, mirrored: ml-matrix refuses a matrix that rounding has left unsymmetric. */
function mirrored(symmetric: Grid): Matrix {
  const matrix = new Matrix(symmetric.length, symmetric.length);
  for (let row = 0; row < symmetric.length; row++) {
    for (let column = 0; column <= row; column++)
      matrix.set(row, column, symmetric[row][column]).set(column, row, symmetric[row][column]);
  }
  return matrix;
}

/** Null if the rows before some row leave it less than `least` of its variance. Units play no part. */
function cholesky(symmetric: Grid, least: number): CholeskyDecomposition | null {
  if (!allFinite(symmetric)) return null;
  const factor = new CholeskyDecomposition(mirrored(symmetric));
  const lower = factor.lowerTriangularMatrix;
  return symmetric.every((row, at) => lower.get(at, at) ** 2 > least * Math.abs(row[at])) ? factor : null;
}

/** Solves `symmetric · x = vector`. Null unless the matrix is positive definite. */
export function solve(symmetric: Grid, vector: Vector): number[] | null {
  return cholesky(symmetric, NEGLIGIBLE)?.solve(Matrix.columnVector(vector)).getColumn(0) ?? null;
}

/** The inverse of a symmetric matrix. Null unless it is positive definite, with `least` of each variance its own. */
export function invert(symmetric: Grid, least = NEGLIGIBLE): number[][] | null {
  const { length } = symmetric;
  return (
    cholesky(symmetric, least)
      ?.solve((identities[length] ??= Matrix.eye(length)))
      .to2DArray() ?? null
  );
}

/** The eigenvalues of a symmetric matrix, lowest first, and an eigenvector for each. */
export function spectrumOf(symmetric: Grid): { values: number[]; vectors: number[][] } {
  const found = new EigenvalueDecomposition(mirrored(symmetric), { assumeSymmetric: true });
  return { values: found.realEigenvalues, vectors: found.eigenvectorMatrix.transpose().to2DArray() };
}

/** The principal components of the correlations, without the negligible ones, as weights on the variables. */
function principalComponents(covariance: Grid): { variance: number; weights: number[] }[] {
  const scales = covariance.map((row, index) => (row[index] > 0 ? 1 / Math.sqrt(row[index]) : 0));
  const { values, vectors } = spectrumOf(sandwich(diagonal(scales), covariance));
  return values
    .map((variance, at) => ({ variance, weights: vectors[at].map((entry, index) => entry * scales[index]) }))
    .filter(({ variance }) => variance > NEGLIGIBLE);
}

/** Inverts a finite symmetric matrix on the directions in which it is positive: by Cholesky if that is all of them. */
export function invertCovariance(covariance: Grid): Inverse {
  // Pivots can overstate the least eigenvalue, so a close call is left to the eigenvalues.
  const full = invert(covariance, 100 * NEGLIGIBLE);
  if (full) return { inverse: full, rank: full.length };
  const kept = principalComponents(covariance);
  const loadings = covariance.map((_, index) => kept.map(({ weights }) => weights[index]));
  return {
    inverse: sandwich(loadings, diagonal(kept.map(({ variance }) => 1 / variance))),
    rank: kept.length,
  };
}

/** The largest eigenvalue over the smallest that `invertCovariance` keeps, after scaling by the diagonal. */
export function conditionNumberOf(covariance: Grid): number {
  const variances = principalComponents(covariance).map(({ variance }) => variance);
  return Math.max(...variances) / Math.min(...variances);
}
