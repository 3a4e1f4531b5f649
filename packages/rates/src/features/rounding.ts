import { levelTick } from '@driftline/kernel';
import { changesOf, moveNodes } from './move-lattice.ts';
import { feature } from '../section.ts';
import { horizonsOf } from './horizons.ts';
import { moveSize } from './squared-moves.ts';

/** Rounding is ignored if it can be no more than this share of the squared moves, or fewer fixings are unchanged. */
const NEGLIGIBLE = 0.05;

/**
 * The share of the mean squared move of daily or slower fixings that is due to rounding to a tick; 0 if none shows.
 *
 * A rate that lingers near the middle of two ticks flips between them, which looks like reversion. Rounding adds at
 * most tick²/6 to a squared move, and about the same over a week as over a month, so the difference of those two is
 * free of it. Steps of a policy rate are not undone, and keep their variance.
 */
export const roundingShare = feature(
  { needs: () => [moveSize, moveNodes], statistics: horizonsOf },
  (context): number => {
    const size = context.shared(moveSize);
    if (context.intraday || !size?.meanSquare) return 0;
    const { meanSquare } = size;
    const nodes = context.shared(moveNodes);
    if (changesOf(nodes) > (1 - NEGLIGIBLE) * nodes.weight) return 0;
    const variance = levelTick(nodes) ** 2 / 12;
    if (2 * variance < NEGLIGIBLE * meanSquare) return 0;

    const [short, long] = horizonsOf(context)
      .slice(-2)
      .map((horizon) => {
        const { squares, weight } = context.sums(horizon).totals;
        return { steps: horizon.steps, meanSquare: squares / weight };
      });
    // A window too short to hold the longer move shows none that lasts.
    const lasting = (long.meanSquare - short.meanSquare) / (long.steps - short.steps) || 0;
    const stepVariance = Math.max(Math.min(lasting, meanSquare), meanSquare - 2 * variance, 0);
    return 1 - stepVariance / meanSquare;
  },
);
