import type { Chunk, Context, Statistic } from '../section.ts';
import { regressionOf } from './regression.ts';
import { Sums } from './sums.ts';

/** Each squared move is compared with this many before it, to see whether vol clusters. */
const NEIGHBOURS = 32;

/** Weighted sums over moves, with q the squared move, S the sum of its N neighbours' q, and N ≤ NEIGHBOURS. */
interface SquareTotals {
  q: number;
  qq: number;
  qS: number;
  qNPlusS: number;
  N: number;
  /** The weight of moves that open a run: the first in the window, and the first after each gap. */
  opening: number;
}

export const squaredMoves: Statistic<Sums<SquareTotals>> = {
  name: 'squares',
  lookback: NEIGHBOURS + 1,
  create: () => new Sums({ q: 0, qq: 0, qS: 0, qNPlusS: 0, N: 0, opening: 0 }),
  fold: (sums, chunk) => sums.add(totalsOf(chunk)),
};

/** A hot loop: it allocates nothing per row. */
function totalsOf({ path: { rate, run, weight }, from }: Chunk): SquareTotals {
  const totals = { q: 0, qq: 0, qS: 0, qNPlusS: 0, N: 0, opening: 0 };
  const first = Math.max(1, from - NEIGHBOURS);
  let nearby = 0;
  let neighbours = 0;
  for (let end = first; end < rate.length; end++) {
    if (run[end] > 0) {
      const square = (rate[end] - rate[end - 1]) ** 2;
      if (end >= from) {
        const w = weight ? weight[end] : 1;
        totals.q += w * square;
        totals.qq += w * square * square;
        totals.qS += w * square * nearby;
        totals.qNPlusS += w * (square * neighbours + nearby);
        totals.N += w * neighbours;
        if (end === 1 || run[end] === 1) totals.opening += w;
      }
      nearby += square;
      neighbours++;
    }
    const leaving = end - NEIGHBOURS;
    if (leaving >= first && run[leaving] > 0) {
      nearby -= (rate[leaving] - rate[leaving - 1]) ** 2;
      neighbours--;
    }
  }
  return totals;
}

export interface MoveSize {
  /** The moves' total weight, and their effective count. */
  weight: number;
  count: number;
  meanSquare: number;
  /** The variance of `meanSquare` over its square, allowing for fat tails and clustering. */
  relativeVariance: number;
  /** How much likelier a large move is near another than independence would make it: 1 or more. */
  clustering: number;
  /** The share of moves that open a run. */
  openingShare: number;
}

/** The size of one-step moves; null when the window has none. Ask through `context.shared`. */
export function moveSize(context: Context): MoveSize | null {
  const regression = context.shared(regressionOf);
  if (!regression) return null;
  const { weight, effectiveCount: count } = regression;
  const { q, qq, qS, qNPlusS, N, opening } = context.sums(squaredMoves).totals;
  const meanSquare = q / weight;
  const scale = meanSquare * meanSquare;
  const size = { weight, count, meanSquare, openingShare: opening / weight };
  if (!(scale > 0)) return { ...size, relativeVariance: 0, clustering: 1 };

  // A short sample often misses the tails, so they are never taken to be thinner than a Gaussian's.
  const dispersion = Math.max(qq / weight / scale - 1, 2);
  const autocovariances = (qS / scale - qNPlusS / meanSquare + N) / weight;
  // Centring on the sample's own mean hides this share of the long-run variance.
  const hidden = (2 * (N / weight) + 1) / count;
  const longRun = count >= 4 * NEIGHBOURS ? (dispersion + 2 * autocovariances) / (1 - hidden) : 0;
  return {
    ...size,
    relativeVariance: Math.max(dispersion, longRun) / count,
    clustering: N > 0 ? Math.max(qS / N / scale, 1) : 1,
  };
}
