import { Z95 } from '@driftline/numerics';
import { type Chunk, type Context, type Statistic, feature } from '../section.ts';
import { CLUSTERED, intervalDispersion } from './clustering.ts';
import { regressionOf } from './move-line.ts';
import { Sums } from './sums.ts';
import { trueMove } from './true-move.ts';

/** To see whether vol clusters, each squared move is compared with those of this many steps before it. */
const LAGS = [32, 128];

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

type SquareSums = Statistic<Sums<SquareTotals>>;

/** The sums for `sizeOf`: of all one-step moves, or of those that start above a floor. */
export function squareSums(floor?: number): SquareSums[] {
  return LAGS.map((reach) => ({
    name: floor === undefined ? `squares${reach}` : `squares${reach}:${floor}`,
    lookback: reach + 1,
    create: () => new Sums({ q: 0, qq: 0, qS: 0, qNPlusS: 0, N: 0, opening: 0 }),
    fold: (sums, chunk) => sums.add(totalsOf(floor === undefined ? chunk : above(floor, chunk), reach)),
  }));
}

const allSquares = squareSums();

/** The chunk with a gap in place of each move that starts on or under the floor. */
function above(floor: number, chunk: Chunk): Chunk {
  const { rate, run } = chunk.path;
  const kept = run.map((steps, end) => (trueMove(floor, rate[end - 1]) > 0 ? steps : 0));
  return { ...chunk, path: { ...chunk.path, run: kept } };
}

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
  { needs: () => [regressionOf], statistics: () => allSquares },
  (context): MoveSize | null => {
    const regression = context.shared(regressionOf);
    return regression && sizeOf(context, allSquares, regression.weight, regression.effectiveCount);
  },
);

/** The size of the moves in some `squareSums`, given their total weight and effective count. */
export function sizeOf(context: Context, statistics: SquareSums[], weight: number, count: number): MoveSize {
  const { q, qq, opening } = context.sums(statistics[0]).totals;
  const meanSquare = q / weight;
  const scale = meanSquare * meanSquare;
  const size = { weight, count, meanSquare, openingShare: opening / weight, relativeVariance: 0 };
  if (!(scale > 0)) return size;

  // A short sample often misses the tails, so they are never taken to be thinner than a Gaussian's.
  const plain = Math.max(qq / weight / scale - 1, 2);
  let dispersion = plain;
  for (const [index, lags] of LAGS.entries()) {
    if (count < 4 * lags) break;
    const { qS, qNPlusS, N } = context.sums(statistics[index]).totals;
    const autocovariances = (qS / scale - qNPlusS / meanSquare + N) / weight;
    // Centring on the sample's own mean hides this share of the long-run variance.
    const hidden = (2 * (N / weight) + 1) / count;
    const longRun = (plain + 2 * autocovariances) / (1 - hidden);
    dispersion = Math.max(dispersion, intervalDispersion({ plain, longRun, lags }, count));
    // More lags are noisier, so they count only once fewer have shown clustering.
    if (longRun <= CLUSTERED * plain) break;
  }
  return { ...size, relativeVariance: dispersion / count };
}

/** The 95% interval of a variance. Its error is skewed, but that of 1/vol is close to normal even under fat tails. */
export function varianceInterval(
  value: number,
  relativeVariance: number,
): Record<'value' | 'low' | 'high', number> {
  const reach = (Z95 * Math.sqrt(relativeVariance)) / 2;
  // 1/(1 − reach) to second order: past that, the normal approximation that it rests on has failed.
  return { value, low: value / (1 + reach) ** 2, high: value * (1 + reach + reach ** 2) ** 2 };
}
