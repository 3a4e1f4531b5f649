import type { Nodes } from '@driftline/kernel';
import { sumOf, zeros } from '@driftline/numerics';
import { type Dispersion, longRunOf } from '../../features/clustering.ts';
import type { Block } from '../../features/time-blocks.ts';

/**
 * The long-run variance, per move, of squared moves over their fitted `variances`, which are given by node. When vol
 * clusters in time it is many times their plain variance, and the data say that much less about the curve.
 */
export function longRunDispersion(
  blocks: Block[],
  { levels }: Nodes,
  variances: number[],
): Omit<Dispersion, 'plain'> {
  let node = 0;
  const varianceAt = (level: number): number => {
    while (node > 0 && levels[node] > level) node--;
    while (node < levels.length - 2 && levels[node + 1] < level) node++;
    const upper = Math.min(Math.max((level - levels[node]) / (levels[node + 1] - levels[node]), 0), 1);
    return variances[node] + upper * (variances[node + 1] - variances[node]);
  };
  const residuals = zeros(blocks.length);
  let count = 0;
  for (let block = 0; block < blocks.length; block++) {
    const { level, levelSquares, moves, squares } = blocks[block];
    const sd = Math.sqrt(Math.max(levelSquares, 0) / moves);
    residuals[block] = (2 * squares) / (varianceAt(level - sd) + varianceAt(level + sd));
    count += moves;
  }
  const total = sumOf(residuals);
  if (!(total > 0)) return { longRun: 0, lags: 0 };
  for (let block = 0; block < blocks.length; block++)
    residuals[block] = (residuals[block] * count) / total - blocks[block].moves;
  return longRunOf(residuals, count);
}
