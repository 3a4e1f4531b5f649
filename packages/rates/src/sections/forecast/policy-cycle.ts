import { DAY } from '@driftline/core';
import type { LocationScale } from './forecast.ts';

/** Where a rate stands: its distance from zero, and the mean of that over the last decade or so. */
export interface Standing {
  level: number;
  usualLevel: number;
}

/** Up to this horizon, in years, recent moves say all that there is to say. */
export const NEAR_TERM = 10 / 252;
/** The longest horizon at which the forecast has been scored, in years. */
export const LONGEST_YEARS = 5;
/** The scales of a whole cycle: a fall and a rise as shares of the level, and a return as a share of the way back up. */
const CYCLE = { fall: 0.35, rise: 0.2, recovery: 0.8 };

/** The years that a step spans. Daily fixings are taken to fall on business days. */
export function yearsPerStep(step: number): number {
  return step === DAY ? 1 / 252 : step / (365 * DAY);
}

/** How much of a cycle may run within `years`: none in the near term, and two thirds in a year. */
export function cycleShare(years: number): number {
  return -Math.expm1(-Math.max(years - NEAR_TERM, 0));
}

/**
 * Adds, in quadrature, what a policy cycle may do within `years`. Daily moves do not show it: a short rate is at its
 * quietest just before it is cut by half, or leaves a floor. Steps from the present level can come at once, so they
 * grow faster than the cycle's share at first. A return to the usual level starts slowly.
 */
export function withPolicyCycle(
  { centre, down, up }: LocationScale,
  { level, usualLevel }: Standing,
  years: number,
): LocationScale {
  const share = cycleShare(years);
  if (share === 0) return { centre, down, up };
  const stepped = share ** 0.75 * level;
  const recovery = CYCLE.recovery * share ** 2 * Math.max(usualLevel - level, 0);
  return {
    centre,
    down: Math.hypot(down, CYCLE.fall * stepped),
    up: Math.hypot(up, CYCLE.rise * stepped, recovery),
  };
}

/**
 * A history spent at a floor does not show the level that the rate may return to. Where the unit is known, it is
 * taken to be at least this: 3%.
 */
export const LEAST_USUAL_LEVEL = { decimal: 0.03, percent: 3, bp: 300 };
