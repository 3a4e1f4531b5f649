import { Lattice } from '@driftline/kernel';
import type { Chunk, Statistic } from '../section.ts';
import { Sums } from './sums.ts';

/** Calls `visit` with the position of each observation of the chunk that follows a gap or closure. */
function forEachGap({ path: { run }, from }: Chunk, visit: (end: number) => void): void {
  for (let end = run.indexOf(0, Math.max(from, 1)); end > 0; end = run.indexOf(0, end + 1)) visit(end);
}

interface GapTotals {
  /** Σw and Σw² over the moves across gaps, and their weighted second and fourth powers. */
  weight: number;
  squaredWeight: number;
  squares: number;
  fourths: number;
  /** How many gaps there were, and their milliseconds. These tell the market's hours, so they are never forgotten. */
  count: number;
  duration: number;
}

class GapSums extends Sums<GapTotals> {
  override decay(factor: number): void {
    const { count, duration, squaredWeight } = this.totals;
    super.decay(factor);
    Object.assign(this.totals, { count, duration, squaredWeight: squaredWeight * factor * factor });
  }
}

export const gapMoves: Statistic<GapSums> = {
  name: 'gaps',
  create: () => new GapSums({ weight: 0, squaredWeight: 0, squares: 0, fourths: 0, count: 0, duration: 0 }),
  fold(sums, chunk, { events }) {
    const { time, rate, weight } = chunk.path;
    forEachGap(chunk, (end) => {
      if (events.rolls(time[end - 1], time[end])) return;
      const w = weight?.[end] ?? 1;
      const square = (rate[end] - rate[end - 1]) ** 2;
      sums.add({
        weight: w,
        squaredWeight: w * w,
        squares: w * square,
        fourths: w * square * square,
        count: 1,
        duration: time[end] - time[end - 1],
      });
    });
  },
};

/** The last level before each gap. No move starts from it, so the lattice of moves lacks it. */
export const closingLevels: Statistic<Lattice> = {
  name: 'closes',
  create: () => new Lattice(),
  fold(lattice, chunk) {
    const { rate, weight } = chunk.path;
    const closes: number[] = [];
    forEachGap(chunk, (end) => closes.push(end - 1));
    if (closes.length === 0) return;
    const pick = (column: Float64Array): Float64Array => Float64Array.from(closes, (at) => column[at]);
    lattice.updateBatch([pick(rate), new Float64Array(closes.length)], weight && pick(weight));
  },
};
