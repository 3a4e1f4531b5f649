import { DAY, lengthOf, Moments, type MomentsReading } from '@driftline/core';
import type { Path, Statistic } from '@driftline/rates';
import type { Clock } from './observe/clock.ts';

const YEAR = lengthOf({ months: 12 });
/** Holidays never take a series this share from its calendar's steps in a year, and this long from its calendar. */
const TOLERANCE = 0.15;
const HOLIDAYS = 14 * DAY;

/** The forecast's vol rests mostly on this many moves. */
export const RECENT_MOVES = 21;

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
 * A window's own fixings a year, where that overrules the `expected` of its clock. So moves count for the time that they
 * span, in a series that changed frequency, trades six days a week, misses hours or is listed only when it changes.
 */
export function unusualPace(
  { mean, effectiveCount }: MomentsReading,
  expected: number,
  clock: Clock,
): number | undefined {
  if (clock.intraday)
    return (mean - clock.step) * effectiveCount > clock.step / 2 ? (expected * clock.step) / mean : undefined;
  const pace = YEAR / mean;
  const excess = Math.abs(mean - YEAR / expected) * effectiveCount;
  const isUnusual = Math.abs(pace / expected - 1) > TOLERANCE && excess > HOLIDAYS;
  return isUnusual || clock.gaps === 'none' ? pace : undefined;
}

/** How much more often the `recent` fixings came than the window's, if the frequency has changed; else 1. */
export function recentSpeedUp({ mean }: MomentsReading, { time, run }: Path, clock: Clock): number {
  let [total, moves] = [0, 0];
  for (let end = 1; end < time.length; end++)
    if (run[end] > 0) [total, moves] = [total + time[end] - time[end - 1], moves + 1];
  const speedUp = (mean * moves) / total;
  // Holidays slow a month of fixings by less than half.
  return clock.gaps !== 'none' && (speedUp > 1.5 || speedUp < 1 / 1.5) ? speedUp : 1;
}
