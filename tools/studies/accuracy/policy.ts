import { seededRandom } from '@driftline/core';

/** Weekdays between policy meetings. */
const MEETING = 32;
const TICK = 0.01;

/**
 * An overnight rate through a crisis, quoted in basis points. For three years policy holds it or steps by 25 bp, with
 * noise of 4 bp; a year of cuts takes it to 0.1 with noise of 10 bp; then it sits there, with noise of 1 bp.
 */
export function cutsToFloor(quietDays: number, seed: number): Float64Array {
  const { normal, uniform } = seededRandom(seed);
  const rates: number[] = [];
  const hold = (target: number, days: number, noise: number): void => {
    for (let day = 0; day < days; day++) rates.push(TICK * Math.round((target + noise * normal()) / TICK));
  };
  let target = 4.5;
  for (let meeting = 0; meeting < 24; meeting++)
    hold((target += 0.25 * Math.round(3 * uniform() - 1.5)), MEETING, 0.04);
  for (let left = 8; left > 0; left--) hold(0.1 + ((target - 0.1) * left) / 9, MEETING, 0.1);
  hold(0.1, quietDays + 1, 0.01);
  return Float64Array.from(rates);
}
