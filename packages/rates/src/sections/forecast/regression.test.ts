import { seededRandom } from '@driftline/core';
import { inverse, Matrix } from 'ml-matrix';
import { expect, it } from 'vitest';
import { learn, newRegression, PERSISTENCE, predict } from './regression.ts';

it('equals the Kalman filter in information form, on Gaussian outcomes', () => {
  const prior = [
    [1, 2],
    [0, 0.5],
    [-1, 1],
  ] as const;
  const priorMean = Matrix.columnVector(prior.map(([mean]) => mean));
  const priorCovariance = Matrix.diag(prior.map(([, sd]) => sd ** 2));
  const regression = newRegression(prior);
  const random = seededRandom(1);
  let [mean, covariance] = [priorMean, priorCovariance];
  for (let row = 0; row < 200; row++) {
    const x = [1, random.normal(), random.normal()];
    const y = 3 * x[1] - x[2] + random.normal() / 2;
    learn(regression, prior, x, { score: 4 * (y - predict(regression, x)), information: 4 });

    const column = Matrix.columnVector(x);
    const precision = inverse(covariance);
    const posterior = inverse(Matrix.add(precision, column.mmul(column.transpose()).mul(4)));
    mean = posterior
      .mmul(precision.mmul(mean).add(Matrix.mul(column, 4 * y)))
      .sub(priorMean)
      .mul(PERSISTENCE)
      .add(priorMean);
    covariance = posterior.mul(PERSISTENCE ** 2).add(Matrix.mul(priorCovariance, 1 - PERSISTENCE ** 2));
  }
  regression.coefficients.forEach((value, index) => expect(value).toBeCloseTo(mean.get(index, 0), 9));
});
