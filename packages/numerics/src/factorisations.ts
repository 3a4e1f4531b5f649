import { CholeskyDecomposition, EigenvalueDecomposition, Matrix, WrapperMatrix2D } from 'ml-matrix';
import { diagonal, type Grid, identity, sandwich, type Vector } from './matrices.ts';

/** A direction with less than this share of variance left is rounding error: it repeats the others. */
const NEGLIGIBLE = 1e-10;

/** An inverse, and the number of directions that it covers. */
export interface Inverse {
  /** A generalised inverse, where the rank is not full. */
  inverse: number[][];
  rank: number;
}

/** Rows as a matrix, without a copy. ml-matrix would refuse one that rounding has left unsymmetric. */
class Symmetric extends WrapperMatrix2D {
  override isSymmetric(): boolean {
    return true;
  }
}

/** Cholesky's factor L. Null if the rows before some row leave it less than `least` of its variance, in any unit. */
function cholesky(symmetric: Grid, least: number): Matrix | null {
  if (symmetric.length === 0) return new Matrix(0, 0);
  const lower = new CholeskyDecomposition(new Symmetric(symmetric)).lowerTriangularMatrix;
  return symmetric.every((row, at) => lower.get(at, at) ** 2 > least * Math.abs(row[at])) ? lower : null;
}

/** Solves L·L′·x = b, overwriting b. ml-matrix's own `solve` spends longer on copies than on these sums. */
function substitute(lower: Matrix, b: number[]): number[] {
  for (let row = 0; row < b.length; row++) {
    for (let column = 0; column < row; column++) b[row] -= lower.get(row, column) * b[column];
    b[row] /= lower.get(row, row);
  }
  for (let row = b.length - 1; row >= 0; row--) {
    b[row] /= lower.get(row, row);
    for (let column = 0; column < row; column++) b[column] -= lower.get(row, column) * b[row];
  }
  return b;
}

/** Solves `symmetric · x = vector`. Null unless the matrix is positive definite. */
export function solve(symmetric: Grid, vector: Vector): number[] | null {
  const lower = cholesky(symmetric, NEGLIGIBLE);
  return lower && substitute(lower, vector.slice());
}

/** The inverse of a symmetric matrix. Null unless it is positive definite, with `least` of each variance its own. */
export function invert(symmetric: Grid, least = NEGLIGIBLE): number[][] | null {
  const lower = cholesky(symmetric, least);
  // Mirroring one triangle would be shorter work, but costs a digit of g′·inverse·g when the matrix is nearly singular.
  return lower && identity(symmetric.length).map((column) => substitute(lower, column));
}

/** The eigenvalues of a symmetric matrix, lowest first, and an eigenvector for each. */
export function spectrumOf(symmetric: Grid): { values: number[]; vectors: number[][] } {
  const found = new EigenvalueDecomposition(new Symmetric(symmetric), { assumeSymmetric: true });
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
