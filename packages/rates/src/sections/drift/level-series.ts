import type { Context } from '../../section.ts';
import { HALF_LIVES, oneStepBlocks } from '../curve/moves.ts';
import type { Block } from '../../features/time-blocks.ts';

/** A window's levels in order, oldest first: its observations, or the means of blocks of them. */
export interface LevelSeries {
  levels: Float64Array;
  weights: Float64Array;
  /** The steps from one level to the next, on average. */
  spacing: number;
  /** The variance of observations around their block's mean. */
  within: number;
}

/** The latest observations. */
export function latestLevels({ recent: { rate, weight } }: Context): LevelSeries {
  return { levels: rate, weights: weight ?? new Float64Array(rate.length).fill(1), spacing: 1, within: 0 };
}

/** The whole window by blocks, from `oneStepBlocks`. Null if the latest observations reach as far. */
export function blockLevels(context: Context): LevelSeries | null {
  const { recent, observations, halfLife = Infinity } = context;
  if (recent.rate.length === observations || (recent.weight?.[0] ?? 1) < 2 ** -HALF_LIVES) return null;
  const { blocks, length } = context.sums(oneStepBlocks);
  const latest = blocks.at(-1)?.key ?? 0;
  const weights = new Float64Array(blocks.map(({ key }) => 2 ** (((key - latest) * length) / halfLife)));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const mean = (of: (block: Block) => number): number =>
    blocks.reduce((sum, block, at) => sum + weights[at] * of(block), 0) / total;
  const spacing = mean(({ moves }) => moves);
  const within = mean(({ levelSquares }) => levelSquares) / spacing;
  return { levels: new Float64Array(blocks.map(({ level }) => level)), weights, spacing, within };
}

/** Half the mean squared move over `steps` steps. */
export function semivarianceOf({ levels, weights, spacing, within }: LevelSeries, steps: number): number {
  const lag = Math.round(steps / spacing);
  let [squares, weight] = [0, 0];
  for (let at = lag; at < levels.length; at++) {
    squares += weights[at] * (levels[at] - levels[at - lag]) ** 2;
    weight += weights[at];
  }
  return within + squares / weight / 2;
}
