import { lengthOf, Moments } from '@driftline/core';
import type { Statistic } from '@driftline/rates';

const YEAR = lengthOf({ months: 12 });
/** Holidays never take a series this far from its calendar's steps in a year, over this many moves. */
const TOLERANCE = 0.15;
const FEWEST_MOVES = 60;

/** The milliseconds that each move took. */
export const elapsed: Statistic<Moments> = {
  name: 'elapsed',
  create: () => new Moments(),
  fold(moments, { path: { time, run }, from, moves }) {
    const lengths = new Float64Array(moves.columns[0].length);
    for (let end = Math.max(from, 1), move = 0; end < time.length; end++) {
      if (run[end] > 0) lengths[move++] = time[end] - time[end - 1];
    }
    moments.updateBatch([lengths], moves.weights);
  },
};

/**
 * A window's own fixings a year, if that is far from the `expected` of its clock: a series that changed frequency,
 * trades six days a week or is quoted now and then would otherwise be annualised wrongly.
 */
export function unusualPace(moments: Moments, expected: number): number | undefined {
  const lengths = moments.read();
  if (!lengths || lengths.effectiveCount < FEWEST_MOVES) return undefined;
  const pace = YEAR / lengths.mean;
  return Math.abs(pace / expected - 1) > TOLERANCE ? pace : undefined;
}
