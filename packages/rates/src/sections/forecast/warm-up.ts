import { moveBetween } from './input.ts';
import { winsorise } from './next-move.ts';
import { newRunningMeans, type RunningMeans } from './running-means.ts';

/** The first moves, held until their median can tell a wild one from the rest. */
export interface WarmUp {
  count: number;
  /** The absolute values of those that were not zero. */
  sizes: number[];
}

/** The moves needed before the first forecast, and how many of them must not be zero. */
export const WARM_UP = { moves: 20, changes: 5 };

export function newWarmUp(): WarmUp {
  return { count: 0, sizes: [] };
}

/** Adds a move to `rate`, and gives the running means once there are enough to start them. */
export function warmUp(held: WarmUp, previous: { rate: number }, rate: number): RunningMeans | null {
  const move = moveBetween(previous, rate, Math.max(0, ...held.sizes));
  const count = ++held.count;
  if (move !== 0) held.sizes.push(Math.abs(move));
  if (count < WARM_UP.moves || held.sizes.length < WARM_UP.changes) return null;
  const sizes = held.sizes.toSorted((a, b) => a - b);
  const median = sizes[Math.floor(sizes.length / 2)];
  return newRunningMeans({
    count,
    size: sizes.reduce((sum, size) => sum + winsorise(size, median), 0) / count,
    activity: sizes.length / count,
    tick: sizes[0],
    largest: sizes[sizes.length - 1],
    rate,
  });
}
