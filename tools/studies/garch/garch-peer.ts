import { runPython, versionOf } from '../python-peer.ts';
import { hasMove, type Series } from './series.ts';

/** The version of the `arch` package that PYTHON finds, or null. */
export const archVersion = (): string | null => versionOf('arch');

/**
 * GARCH's quantiles for each move of the series, refitted at the start of each month on the `window` moves before;
 * null where it has no fit.
 */
export function garchQuantiles(
  series: Series,
  { window, probabilities, version }: { window: number; probabilities: readonly number[]; version: string },
): (number[] | null)[] {
  const ends = [...series.times.keys()].filter((index) => hasMove(series, index));
  const months = ends.map((index) => new Date(series.times[index]).getUTCMonth());
  const task = {
    moves: ends.map((index) => series.rates[index] - series.rates[index - 1]),
    refits: [...ends.keys()].filter(
      (move) => move === window || (move > window && months[move] !== months[move - 1]),
    ),
    window,
    probabilities,
  };
  return runPython(new URL('garch.py', import.meta.url), version, task) as (number[] | null)[];
}
