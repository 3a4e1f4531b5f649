import { VOL_HORIZONS } from '../record/vol-horizons.ts';
import type { Chunk, Setup, Statistic } from '../section.ts';
import { Sums } from './sums.ts';

/** Weighted sums over the overlapping moves M of one length k that span no gap. */
export interface HorizonTotals {
  weight: number;
  /** ΣM² and ΣM⁴. */
  squares: number;
  fourths: number;
  /** Σₜ dₜ · Σⱼ (k − j)·dₜ₋ⱼ over one-step moves d of one run, 0 < j < k: tapered autocovariances. */
  products: number;
  /** The sum of the squares of those terms: the variance of `products` if no move can be foreseen. */
  squaredProducts: number;
}

export interface Horizon extends Statistic<Sums<HorizonTotals>> {
  steps: number;
}

function horizon(steps: number): Horizon {
  return {
    name: `horizon${steps}`,
    steps,
    lookback: steps,
    create: () => new Sums({ weight: 0, squares: 0, fourths: 0, products: 0, squaredProducts: 0 }),
    fold: (sums, chunk) => sums.add(totalsOf(chunk, steps)),
  };
}

const DAILY = VOL_HORIZONS.daily.map(horizon);
const INTRADAY = VOL_HORIZONS.intraday.map(horizon);

/** The horizons beyond one step that are kept, shortest first. */
export function horizonsOf({ intraday }: Setup): Horizon[] {
  return intraday ? INTRADAY : DAILY;
}

/** A hot loop: it allocates nothing per row. */
function totalsOf({ path: { rate, run, weight }, from }: Chunk, steps: number): HorizonTotals {
  let total = 0;
  let squares = 0;
  let fourths = 0;
  let products = 0;
  let squaredProducts = 0;
  let start = Math.max(0, from - steps);
  let tapered = 0;
  for (let end = start + 1; end < rate.length; end++) {
    if (run[end] === 0) {
      start = end;
      tapered = 0;
      continue;
    }
    const whole = end - steps >= start;
    const step = rate[end] - rate[end - 1];
    const move = rate[end] - rate[whole ? end - steps : start];
    if (end >= from) {
      const w = weight ? weight[end] : 1;
      const product = step * tapered;
      products += w * product;
      squaredProducts += w * product * product;
      if (whole) {
        const square = move * move;
        total += w;
        squares += w * square;
        fourths += w * square * square;
      }
    }
    tapered += steps * step - move;
  }
  return { weight: total, squares, fourths, products, squaredProducts };
}
