import { DAY, lengthOf, Moments, type MomentsReading } from '@driftline/core';
import type { Path, RateWindow, Statistic } from '@driftline/rates';
import type { Clock } from './observe/clock.ts';
import type { Observation } from './observe/observation.ts';
import type { SymbolSettings } from './options.ts';

const YEAR = lengthOf({ months: 12 });
/** Holidays never take a series this share from its calendar's steps in a year, and this long from its calendar. */
const TOLERANCE = 0.15;
const HOLIDAYS = 14 * DAY;

/** The forecast's vol rests mostly on this many moves. */
const RECENT_MOVES = 21;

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

/** Whether a window's own pace may overrule its clock's year. It must then keep `elapsed`. */
export function isPaced({ fixings }: Clock, { stepsPerYear }: SymbolSettings): boolean {
  return fixings && stepsPerYear === undefined;
}

/** The steps in a year, over the window and of late. `pace` is set if the window's own overrules the clock's. */
export function yearOf(
  rates: RateWindow,
  { clock, stepsPerYear: expected }: Pick<Observation, 'clock' | 'stepsPerYear'>,
  settings: SymbolSettings,
): { stepsPerYear: number; stepsPerYearNow: number; pace?: number } {
  const lengths = isPaced(clock, settings) ? rates.sums(elapsed).read() : null;
  const pace = lengths ? unusualPace(lengths, expected, clock) : undefined;
  const stepsPerYear = pace ?? expected;
  const speedUp = lengths ? recentSpeedUp(lengths, rates.recent(RECENT_MOVES + 1), clock) : 1;
  return { stepsPerYear, stepsPerYearNow: stepsPerYear * speedUp, pace };
}

/**
 * A window's own fixings a year, where that overrules the `expected` of its clock. So moves count for the time that they
 * span, in a series that changed frequency, trades six days a week, misses hours or is listed only when it changes.
 */
function unusualPace(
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
function recentSpeedUp({ mean }: MomentsReading, { time, run }: Path, clock: Clock): number {
  let total = 0;
  let moves = 0;
  for (let end = 1; end < time.length; end++) {
    if (run[end] === 0) continue;
    total += time[end] - time[end - 1];
    moves++;
  }
  const speedUp = (mean * moves) / total;
  // Holidays slow a month of fixings by less than half.
  return clock.gaps !== 'none' && (speedUp > 1.5 || speedUp < 1 / 1.5) ? speedUp : 1;
}
