import { doubles } from '../../plain-data.ts';

/** Independent normal priors: a mean and a standard deviation for each regressor's coefficient. */
export type Prior = readonly (readonly [mean: number, sd: number])[];

/**
 * A dynamic generalised linear model, fitted by an extended Kalman filter: one Fisher-scoring step for each outcome.
 * Its coefficients follow a slow AR(1) around their prior, so it forgets, and never grows less sure than it began.
 */
export interface Regression {
  coefficients: number[];
  /** The lower triangle, row by row. */
  covariance: number[];
}

/** What one outcome says about a linear predictor: the log-likelihood's slope, and its expected curvature. */
export interface Evidence {
  score: number;
  information: number;
}

/** What a coefficient keeps of its distance from the prior over one step: a half-life of about 3,500 steps. */
export const PERSISTENCE = 1 - 2e-4;

export function newRegression(prior: Prior): Regression {
  return {
    coefficients: doubles(prior.map(([mean]) => mean)),
    covariance: doubles(prior.flatMap(([, sd], row) => [...new Array<number>(row).fill(0), sd * sd])),
  };
}

export function predict({ coefficients }: Regression, regressors: readonly number[]): number {
  let sum = 0;
  for (let index = 0; index < coefficients.length; index++) sum += coefficients[index] * regressors[index];
  return sum;
}

/** Regressors as multiples of `unit`. */
export function inUnitsOf(unit: number, regressors: readonly number[]): number[] {
  const scaled = regressors.slice();
  for (let index = 0; index < scaled.length; index++) scaled[index] /= unit;
  return scaled;
}

/**
 * Learns from one outcome. `otherVariance` is that of any further terms in the linear predictor, and the evidence
 * returned is what they should learn from: each moves by its own variance times the score.
 */
export function learn(
  { coefficients, covariance }: Regression,
  prior: Prior,
  regressors: readonly number[],
  { score, information }: Evidence,
  otherVariance = 0,
): Evidence {
  const size = regressors.length;
  // The covariance times the regressors. Each row sets its own entry before later rows add to it.
  const gain = regressors.slice();
  for (let row = 0, cell = 0; row < size; row++) {
    const regressor = regressors[row];
    let sum = 0;
    for (let column = 0; column < row; column++) {
      const entry = covariance[cell++];
      sum += entry * regressors[column];
      gain[column] += entry * regressor;
    }
    gain[row] = sum + covariance[cell++] * regressor;
  }
  let variance = otherVariance;
  for (let row = 0; row < size; row++) variance += gain[row] * regressors[row];
  const damping = 1 / (1 + information * variance);

  const kept = PERSISTENCE * PERSISTENCE;
  for (let row = 0, cell = 0; row < size; row++) {
    const mean = prior[row][0];
    const sd = prior[row][1];
    coefficients[row] = mean + PERSISTENCE * (coefficients[row] + gain[row] * score * damping - mean);
    const shrinkage = gain[row] * information * damping;
    for (let column = 0; column <= row; column++, cell++)
      covariance[cell] = kept * (covariance[cell] - shrinkage * gain[column]);
    covariance[cell - 1] += (1 - kept) * sd * sd;
  }
  return { score: score * damping, information: information * damping };
}
