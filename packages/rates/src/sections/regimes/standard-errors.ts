import { invert, sumOf, zeros } from '@driftline/numerics';
import type { AttributedMoves } from './attributed-moves.ts';
import type { Component } from './components.ts';

/**
 * The sampling variance of each component's weight and of its log vol, for independent moves of weight 1. Null where the
 * likelihood is flat.
 *
 * The information is the sum of the scores' outer products, so it allows for components that overlap. With Poisson
 * counts in place of weights, a component's scores are r for its log count and r·(x²/v − 1) for its log vol.
 */
export function samplingVariances(
  sums: AttributedMoves,
  components: Component[],
): { weight: number; logVol: number }[] | null {
  const size = components.length;
  const information = zeros(2 * size).map(() => zeros(2 * size));
  components.forEach((a, i) =>
    components.forEach((b, j) => {
      const ones = sums.product(a.members, b.members, 0);
      const squares = sums.product(a.members, b.members, 1);
      const fourths = sums.product(a.members, b.members, 2);
      information[i][j] = ones;
      information[i][size + j] = information[size + j][i] = squares / b.variance - ones;
      information[size + i][size + j] =
        fourths / a.variance / b.variance - squares / a.variance - squares / b.variance + ones;
      // A lone move fits its component exactly, and has no score. So each is given one normal move's information.
      if (i === j) information[size + i][size + i] += 2;
    }),
  );
  const covariance = invert(information);
  if (!covariance) return null;
  const total = sumOf(components.map(({ mass }) => mass));
  return components.map(({ mass }, i) => {
    const weight = mass / total;
    return {
      // Fixing the total takes its variance, 1/n, out of a log count's.
      weight: size === 1 ? 0 : weight ** 2 * Math.max(covariance[i][i] - 1 / total, 0),
      // Fat tails look like information, so the variance of the attributed mean square is a floor.
      logVol: Math.max(covariance[size + i][size + i], information[size + i][size + i] / (2 * mass) ** 2),
    };
  });
}
