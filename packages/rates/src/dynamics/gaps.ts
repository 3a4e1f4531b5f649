import { Lattice } from '@driftline/kernel';
import type { Chunk, Statistic } from '../section.ts';
import { Sums } from './sums.ts';

/** Calls `visit` with the position of each observation of the chunk that follows a gap or closure. */
function forEachGap({ path: { run }, from }: Chunk, visit: (end: number) => void): void {
  for (let end = run.indexOf(0, Math.max(from, 1)); end > 0; end = run.indexOf(0, end + 1)) visit(end);
}

/** The weight of the moves across gaps, and their weighted second and fourth powers. */
export const gapMoves: Statistic<Sums<{ weight: number; squares: number; fourths: number }>> = {
  name: 'gaps',
  create: () => new Sums({ weight: 0, squares: 0, fourths: 0 }),
  fold(sums, chunk) {
    const { rate, weight } = chunk.path;
    forEachGap(chunk, (end) => {
      const w = weight?.[end] ?? 1;
      const square = (rate[end] - rate[end - 1]) ** 2;
      sums.add({ weight: w, squares: w * square, fourths: w * square * square });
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
