import { toDecimal, type Unit } from '@driftline/schema';

/** As a decimal. No central bank has set its rate as far below zero as this. */
const DEEPEST_CUT = 0.01;

/**
 * The effective lower bound of a rate whose `lowest` level is known: −1%. A series that has been below zero may be a
 * spread or a real yield, so its bound is lower by twice that depth.
 */
export function lowerBoundOf(lowest: number, unit: Unit): number {
  return 2 * Math.min(lowest, 0) - DEEPEST_CUT / toDecimal[unit];
}
