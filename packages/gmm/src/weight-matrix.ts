import { CholeskyDecomposition, EigenvalueDecomposition, Matrix } from 'ml-matrix';
import type { Grid } from './algebra.ts';

/** A direction with less than this share of variance left is rounding error: it repeats the others. */
const NEGLIGIBLE = 1e-10;

/** By size, made when first needed. */
const identities: Matrix[] = [];

export interface Inverse {
  /** A generalised inverse, where the rank is not full. */
  inverse: number[][];
  rank: number;
}

/** The matrix with a unit diagonal, and the factors that give it. Units then play no part in rank or rounding. */
function correlationOf(covariance: Grid): { correlation: Matrix; factors: number[] } {
  const factors = covariance.map((row, index) => (row[index] > 0 ? 1 / Math.sqrt(row[index]) : 0));
  const correlation = new Matrix(factors.length, factors.length);
  for (let row = 0; row < factors.length; row++) {
    for (let column = 0; column <= row; column++) {
      const value = covariance[row][column] * factors[row] * factors[column];
      correlation.set(row, column, value).set(column, row, value);
    }
  }
  return { correlation, factors };
}

function unscaled(inverse: Matrix, factors: number[]): number[][] {
  return factors.map((factor, row) => {
    const values = factors.slice();
    for (let column = 0; column < values.length; column++)
      values[column] *= factor * inverse.get(row, column);
    return values;
  });
}

export function spectrumOf(symmetric: Matrix): { values: number[]; vectors: Matrix } {
  const decomposition = new EigenvalueDecomposition(symmetric, { assumeSymmetric: true });
  return { values: decomposition.realEigenvalues, vectors: decomposition.eigenvectorMatrix };
}

/** Inverts a finite symmetric matrix on the directions in which it is positive: by Cholesky if that is all of them. */
export function invertCovariance(covariance: Grid): Inverse {
  const { correlation, factors } = correlationOf(covariance);
  const cholesky = new CholeskyDecomposition(correlation);
  if (factors.every((_, index) => cholesky.lowerTriangularMatrix.get(index, index) ** 2 > 100 * NEGLIGIBLE)) {
    return {
      inverse: unscaled(cholesky.solve((identities[factors.length] ??= Matrix.eye(factors.length))), factors),
      rank: factors.length,
    };
  }
  const { values, vectors } = spectrumOf(correlation);
  const reciprocals = values.map((value) => (value > NEGLIGIBLE ? 1 / value : 0));
  return {
    inverse: unscaled(vectors.clone().mulRowVector(reciprocals).mmul(vectors.transpose()), factors),
    rank: reciprocals.filter(Boolean).length,
  };
}

/** The largest eigenvalue over the smallest that `invertCovariance` keeps, after scaling by the diagonal. */
export function conditionNumberOf(covariance: Grid): number {
  const kept = spectrumOf(correlationOf(covariance).correlation).values.filter((value) => value > NEGLIGIBLE);
  return Math.max(...kept) / Math.min(...kept);
}
