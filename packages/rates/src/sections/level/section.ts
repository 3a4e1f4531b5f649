import { Moments, type MomentsReading } from '@driftline/core';
import { moveNodes } from '../../features/move-lattice.ts';
import { trueMove } from '../../features/true-move.ts';
import { wrongUnit } from '../../features/unit-check.ts';
import type { ContextOf, Section, Statistic } from '../../section.ts';
import { closingLevels } from '../../features/gaps.ts';
import { medianOf, medianOfNodes } from './median.ts';
import { level as declaration } from './declaration.ts';

const levelMoments: Statistic<Moments> = {
  name: 'level',
  create: () => new Moments(),
  fold: (moments, { path, from }) =>
    moments.updateBatch([path.rate.subarray(from)], path.weight?.subarray(from)),
};

/** `level`: the rate's distribution over the window. */
export const levelSection: Section<typeof declaration> = {
  declaration,
  needs: () => [wrongUnit, moveNodes],
  statistics: () => [levelMoments, closingLevels],
  read(context) {
    const misfit = context.shared(wrongUnit);
    if (misfit) context.note('wrong-unit', 'unit', misfit);
    // A window is never empty, and its latest observation has weight 1.
    const moments = context.sums(levelMoments).read() as MomentsReading;
    const { mean, min, max, variance, skewness, excessKurtosis } = moments;
    const { rate } = context.recent;
    const last = rate[rate.length - 1];
    const lastMove = rate.length > 1 ? trueMove(rate[rate.length - 2], last) : null;
    const sd = variance === null ? null : Math.sqrt(variance);
    const median = Math.min(Math.max(medianLevel(context, last, mean, sd ?? 0), min), max);
    return { level: { last, lastMove, mean, median, min, max, sd, skewness, excessKurtosis } };
  },
};

function medianLevel(context: ContextOf<typeof declaration>, last: number, mean: number, sd: number): number {
  const { recent, observations, halfLife } = context;
  // The median always lies within one sd of the mean, and mostly within half.
  if (halfLife === undefined && recent.rate.length === observations)
    return medianOf(recent.rate, mean - sd / 2, mean + sd / 2);
  // Every observation starts a move, or comes before a gap, or is the last.
  const latest = { levels: Float64Array.of(last), sums: [Float64Array.of(1)], weight: 1 };
  return medianOfNodes([context.shared(moveNodes), context.sums(closingLevels).read(), latest]);
}
