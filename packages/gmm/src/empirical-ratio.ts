import {
  allFinite,
  dot,
  type Grid,
  invertCovariance,
  plus,
  scaled,
  sumOf,
  times,
  type Vector,
} from '@driftline/numerics';
import { sharesOf } from './batch.ts';
import { FeatureSums } from './feature-sums.ts';

export type EmpiricalRatio =
  | {
      feasible: true;
      /** −2 ln R: chi-square, if the mean is zero, with `rank` degrees of freedom. */
      statistic: number;
      rank: number;
      /** λ, and the probabilities pᵢ = 1/(n(1 + λ′ψᵢ)) under which the mean is zero. */
      multiplier: Vector;
      probabilities: Vector;
    }
  /** Zero is not inside the convex hull of the values, so no probabilities on them have mean zero. */
  | { feasible: false };

const MAX_ITERATIONS = 100;

/**
 * Owen's empirical likelihood ratio for the hypothesis that the vectors ψᵢ have mean zero. Newton's method maximises the
 * concave dual Σ ln(1 + λ′ψᵢ), which is unbounded just when the hypothesis is infeasible. O(rows) a step.
 */
export function empiricalRatio(values: Grid, weights?: ArrayLike<number>): EmpiricalRatio {
  if (values.length === 0 || !allFinite(values)) return { feasible: false };
  const shares = sharesOf(values.length, weights);
  const dual = (at: Vector): number =>
    values.reduce(
      (sum, value, row) => (shares[row] ? sum + shares[row] * Math.log1p(dot(at, value)) : sum),
      0,
    );

  let multiplier = values[0].map(() => 0);
  let height = 0;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const ratios = values.map((value, row) => (shares[row] ? 1 / (1 + dot(multiplier, value)) : 0));
    const sums = new FeatureSums();
    values.forEach((value, row) => sums.add(scaled(value, ratios[row]), shares[row]));
    const gradient = sums.mean();
    const { inverse, rank } = invertCovariance(sums.secondMoment());
    const step = times(inverse, gradient);
    const gain = dot(step, gradient);
    if (gain < 1e-20) {
      const probabilities = ratios.map((ratio, row) => ratio * shares[row]);
      // With zero on the hull's boundary, λ runs off while the rows away from that face lose their probability.
      if (Math.abs(sumOf(probabilities) - 1) > 1e-8) break;
      return {
        feasible: true,
        statistic: Math.max(2 * sums.count * height, 0),
        rank,
        multiplier,
        probabilities,
      };
    }

    let share = 1;
    // The allowance is for rounding, which near the top exceeds what a step gains.
    while (share > 1e-12 && !(dual(plus(multiplier, step, share)) >= height - 1e-13)) share /= 2;
    multiplier = plus(multiplier, step, share);
    height = dual(multiplier);
    // A λ with no row on its negative side separates the rows from zero.
    if (gain > 1e-12 && values.every((value, row) => !shares[row] || dot(multiplier, value) >= 0)) break;
  }
  return { feasible: false };
}
