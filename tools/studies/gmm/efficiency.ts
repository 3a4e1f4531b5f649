import { type Random, seededRandom } from '@driftline/core';
import { LinearGmm } from '@driftline/gmm';

/** Draws of mean 1 and variance 1, with n times the asymptotic variance of each estimator of θ. */
export const populations = {
  normal: { draw: ({ normal }: Random) => 1 + normal(), theory: { mean: 1, square: 3 / 8, gmm: 1 / 3 } },
  // Here the mean is the maximum-likelihood estimate, so GMM can only match it.
  exponential: {
    draw: ({ uniform }: Random) => -Math.log1p(-uniform()),
    theory: { mean: 1, square: 5 / 4, gmm: 1 },
  },
};

/** With mean θ and variance θ²: n times the mean squared error of x̄, of √(M₂/2) and of GMM on both moments. */
export function compareEstimators(
  draw: (random: Random) => number,
  { samples, size }: { samples: number; size: number },
): { mean: number; square: number; gmm: number } {
  const random = seededRandom(1);
  const errors = { mean: 0, square: 0, gmm: 0 };
  for (let sample = 0; sample < samples; sample++) {
    const estimator = new LinearGmm<[number]>({
      features: ([x]) => [x, x * x, 1],
      coefficients: ([theta]) => [
        [1, 0, -theta],
        [0, 1, -2 * theta * theta],
      ],
      start: [2],
    });
    for (let row = 0; row < size; row++) estimator.update(draw(random));
    const fit = estimator.read();
    if (!fit.ok) throw new Error(`sample ${sample}: ${fit.message}`);
    const [first, second] = estimator.conditions().mean([0]);
    errors.mean += ((first - 1) ** 2 * size) / samples;
    errors.square += ((Math.sqrt(second / 2) - 1) ** 2 * size) / samples;
    errors.gmm += ((fit.params[0] - 1) ** 2 * size) / samples;
  }
  return errors;
}
