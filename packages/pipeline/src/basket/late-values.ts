import type { Value } from './messages.ts';

/** A member's values for steps that its basket has passed: corrections, or a backlog. Plain JSON. */
export interface LateValues {
  /** Those that wait to be applied together. */
  held: Value[];
  /** How many have come since the basket's latest step. */
  count: number;
  /** How many in a row came too late to be used. */
  missed: number;
}

/** So many are applied one by one. After that, one in so many may wait. */
const ONE_BY_ONE = 16;

export function newLateValues(): LateValues {
  return { held: [], count: 0, missed: 0 };
}

/**
 * Adds a value, and says whether those held are now due. A repair redoes every later step, so a long run of values is
 * applied in batches that grow: O(log n) repairs in all.
 */
export function hold(late: LateValues, value: Value): boolean {
  late.missed = 0;
  return late.held.push(value) * ONE_BY_ONE >= ++late.count;
}
