import { type Chunk, type Statistic, feature } from '../section.ts';
import { regressionOf } from './move-line.ts';
import { Sums } from './sums.ts';

/** To see whether vol clusters, each squared move is compared with those of this many steps before it. */
const [NEAR, FAR] = [32, 128];
/** The far comparison is noisy, so it counts only once the near one has raised the variance by this factor. */
const CLUSTERED = 1.5;

/** Weighted sums over moves, with q the squared move, S the sum of q over the N moves before it. */
interface SquareTotals {
  q: number;
  qq: number;
  qS: number;
  qNPlusS: number;
  N: number;
  /** The weight of moves that open a run: the first in the window, and the first after each gap. */
  opening: number;
}

const [nearSquares, farSquares] = [NEAR, FAR].map((reach): Statistic<Sums<SquareTotals>> => ({
  name: `squares${reach}`,
  lookback: reach + 1,
  create: () => new Sums({ q: 0, qq: 0, qS: 0, qNPlusS: 0, N: 0, opening: 0 }),
  fold: (sums, chunk) => sums.add(totalsOf(chunk, reach)),
}));

/** A hot loop: it allocates nothing per row. */
function totalsOf({ path: { rate, run, weight }, from }: Chunk, reach: number): SquareTotals {
  let q = 0;
  let qq = 0;
  let qS = 0;
  let qNPlusS = 0;
  let N = 0;
  let opening = 0;
  let nearby = 0;
  let neighbours = 0;
  const first = Math.max(1, from - reach);
  for (let end = first; end < rate.length; end++) {
    if (run[end] > 0) {
      const move = rate[end] - rate[end - 1];
      const square = move * move;
      if (end >= from) {
        const w = weight ? weight[end] : 1;
        q += w * square;
        qq += w * square * square;
        qS += w * square * nearby;
        qNPlusS += w * (square * neighbours + nearby);
        N += w * neighbours;
        if (end === 1 || run[end] === 1) opening += w;
      }
      nearby += square;
      neighbours++;
    }
    const leaving = end - reach;
    if (leaving >= first && run[leaving] > 0) {
      const move = rate[leaving] - rate[leaving - 1];
      nearby -= move * move;
      neighbours--;
    }
  }
  return { q, qq, qS, qNPlusS, N, opening };
}

export interface MoveSize {
  /** The moves' total weight, and their effective count. */
  weight: number;
  count: number;
  meanSquare: number;
  /** The variance of `meanSquare` over its square, allowing for fat tails and clustering. */
  relativeVariance: number;
  /** The share of moves that open a run. */
  openingShare: number;
}

/** The size of one-step moves; null when the window has none. */
export const moveSize = feature(
  { needs: () => [regressionOf], statistics: () => [nearSquares, farSquares] },
  (context): MoveSize | null => {
    const regression = context.shared(regressionOf);
    if (!regression) return null;
    const { weight, effectiveCount: count } = regression;
    const { q, qq, opening } = context.sums(nearSquares).totals;
    const meanSquare = q / weight;
    const scale = meanSquare * meanSquare;
    const size = { weight, count, meanSquare, openingShare: opening / weight };
    if (!(scale > 0)) return { ...size, relativeVariance: 0 };

    // A short sample often misses the tails, so they are never taken to be thinner than a Gaussian's.
    const dispersion = Math.max(qq / weight / scale - 1, 2);
    const longRun = (totals: SquareTotals, reach: number): number => {
      if (count < 4 * reach) return 0;
      const autocovariances = (totals.qS / scale - totals.qNPlusS / meanSquare + totals.N) / weight;
      // Centring on the sample's own mean hides this share of the long-run variance.
      const hidden = (2 * (totals.N / weight) + 1) / count;
      return (dispersion + 2 * autocovariances) / (1 - hidden);
    };
    const near = longRun(context.sums(nearSquares).totals, NEAR);
    const far = near > CLUSTERED * dispersion ? longRun(context.sums(farSquares).totals, FAR) : 0;
    return { ...size, relativeVariance: Math.max(dispersion, near, far) / count };
  },
);
