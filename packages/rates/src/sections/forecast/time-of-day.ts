import { type Effects, learnEffects, sumAt } from './effects.ts';
import { HALF_HOUR } from './schedule.ts';

/** The variance of the log of one half hour's vol around its usual share of the day's. */
const CLUSTERING = 0.3 ** 2;

/**
 * Learns the calendar's effects on the scale when several steps share a half hour. The fast running means then take up
 * a wrong effect within a few steps, and the one-step residual hardly shows it. So this is a gamma regression on
 * `ratio`: the absolute move over the slowest mean and the calendar factor. The moves of a half hour share their vol,
 * so each counts for less than one alone would.
 */
export function learnTimeOfDay(
  effects: Effects,
  indicators: readonly number[],
  ratio: number,
  step: number,
): void {
  const weight = 1 / (1 + (CLUSTERING * HALF_HOUR) / step);
  // A Newton step, on the observed curvature: however wild the move, the log factor rises by less than 1.
  const information = weight / (1 + weight * Math.max(ratio, 1) * sumAt(effects.variances, indicators));
  learnEffects(effects, indicators, { score: information * (ratio - 1), information });
}
