import { invert, sumOf, zeros } from '@driftline/numerics';
import type { AttributedMoves } from './attributed-moves.ts';
import type { Component } from './components.ts';

/** A chain is still finding its regimes for about this many changes. */
const LEARNING_CHANGES = 500;
/** The error in a log vol for each unit of doubt, as measured on simulated chains. */
const ERROR_PER_DOUBT = { learning: 1.3, learnt: 0.2 };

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
    // Moves of one size, such as single ticks, have no scores. Without overlap, a normal's information is known.
    const fitted = size === 1 ? 1 / (2 * mass) : covariance[size + i][size + i];
    return {
      // Fixing the total takes its variance, 1/n, out of a log count's.
      weight: size === 1 ? 0 : weight ** 2 * Math.max(covariance[i][i] - 1 / total, 0),
      // Fat tails look like information, so the variance of the attributed mean square is a floor.
      logVol: Math.max(fitted, information[size + i][size + i] / (2 * mass) ** 2),
    };
  });
}

/**
 * The squared error in a component's log vol that comes of attributing moves at parameters that were themselves being
 * learnt. It goes with the doubt, the mean of 1 − r over its moves. Until a chain has found the wider components it gives
 * their moves to the calm one, which so bears the error of the time of learning. The window holds the last `count` of the
 * `seen` changes.
 */
export function attributionVariance(
  sums: AttributedMoves,
  { name, members, mass }: Component,
  count: number,
  seen: number,
): number {
  const doubt = 1 - sums.product(members, members, 0) / mass;
  const earlyShare = Math.min(Math.max(1 - (seen - LEARNING_CHANGES) / count, 0), 1);
  const perDoubt = name === 'calm' ? ERROR_PER_DOUBT.learning * earlyShare : ERROR_PER_DOUBT.learnt;
  return (perDoubt * doubt) ** 2;
}
