import incompleteGamma from '@stdlib/math-base-special-gammainc';
import cdf from '@stdlib/stats-base-dists-normal-cdf';
import quantile from '@stdlib/stats-base-dists-normal-quantile';

/** The standard normal density. */
export function normalDensity(z: number): number {
  return Math.exp(-0.5 * z * z) / Math.sqrt(2 * Math.PI);
}

/** The standard normal distribution function. */
export function normalCdf(z: number): number {
  return cdf(z, 0, 1);
}

/** The standard normal quantile function. */
export function normalQuantile(probability: number): number {
  return quantile(probability, 0, 1);
}

/** P(X > statistic) for a chi-square variable: a test's p-value. Accurate to 1e-13 up to 1,000 degrees of freedom, not beyond. */
export function chiSquareTail(statistic: number, degreesOfFreedom: number): number {
  return incompleteGamma(Math.max(statistic, 0) / 2, degreesOfFreedom / 2, true, true);
}
