import { DAY } from '@driftline/core';
import { meanSquare, type Nodes } from '@driftline/kernel';
import { rowWeight, Z95 } from '@driftline/numerics';
import type { Figure } from '@driftline/schema';
import { trueMove } from '../../features/true-move.ts';
import type { Path } from '../../path.ts';

/** Moves that may be far smaller than a smooth curve says: a kernel cannot follow a sudden fall in vol. */
export interface QuietMoves {
  count: number;
  meanSquare: number;
}

/** About two months of fixings. Fewer moves are often quiet by chance. */
const FEWEST_MOVES = 35;
/** Longer than the time between two policy meetings. */
const HOLD = 60 * DAY;
/** The curve's vol over the quiet moves': up to the first ratio the curve stands, and from the second they replace it. */
const [KEPT_UP_TO, REPLACED_FROM] = [1.5, 4];
/** The variance of a squared move over its mean squared, under Student's t with 5 degrees of freedom. */
const DISPERSION = 8;

/**
 * The moves from the lowest levels, up to `top`: where that split is likeliest against a constant variance, at most
 * `reach` above the lowest level. O(nodes within reach).
 */
export function quietFloor(nodes: Nodes, reach: number): (QuietMoves & { top: number }) | null {
  const { levels, sums, spacing } = nodes;
  const [pooled, oneRow] = [meanSquare(nodes), rowWeight(nodes)];
  let best = null;
  let [weight, squares, bestGain] = [0, 0, 0];
  for (let node = 0; node < levels.length && levels[node] <= levels[0] + reach; node++) {
    weight += sums[0][node];
    squares += sums[2][node];
    const ratio = squares / weight / pooled;
    if (weight < (FEWEST_MOVES - 1e-6) * oneRow || !(ratio > 0 && ratio < 1)) continue;
    const gain = weight * (ratio - 1 - Math.log(ratio));
    if (gain <= bestGain) continue;
    bestGain = gain;
    best = { count: weight / oneRow, meanSquare: squares / weight, top: levels[node] + spacing / 2 };
  }
  return best;
}

/** The moves of the last 60 days. If the rate never changed in them, its smallest change before counts once. */
export function latestMoves({ time, rate, run }: Path): QuietMoves | null {
  const since = time[time.length - 1] - HOLD;
  let [count, squares, end] = [0, 0, rate.length - 1];
  for (; end > 0 && time[end - 1] >= since; end--) {
    if (run[end] === 0) continue;
    count++;
    squares += trueMove(rate[end - 1], rate[end]) ** 2;
  }
  if (count < FEWEST_MOVES) return null;
  if (squares > 0) return { count, meanSquare: squares / count };
  let least = Infinity;
  for (; end > 0; end--) least = Math.min(least, trueMove(rate[end - 1], rate[end]) ** 2 || Infinity);
  return least < Infinity ? { count, meanSquare: least / count } : null;
}

/**
 * Lowers a vol towards that of the quiet moves, by firm thresholding of the logarithm of their ratio: it has no jump,
 * and leaves under 1.65 times their vol. The band keeps its upper end, because a quiet spell can end on any day.
 */
export function towardsQuiet(vol: Figure, { count, meanSquare }: QuietMoves, stepsPerYear: number): Figure {
  const quiet = Math.sqrt(meanSquare * stepsPerYear);
  const ratio = vol.value / quiet;
  if (ratio <= KEPT_UP_TO) return vol;
  const kept = Math.max(Math.log(REPLACED_FROM / ratio) / Math.log(REPLACED_FROM / KEPT_UP_TO), 0);
  const low = quiet / Math.exp((Z95 * Math.sqrt(DISPERSION / count)) / 2);
  return { value: quiet * ratio ** kept, low: Math.min(vol.low ?? 0, low), high: vol.high };
}
