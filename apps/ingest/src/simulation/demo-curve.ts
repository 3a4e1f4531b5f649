import { type Random, seededRandom } from '@driftline/core';
import type { Tick } from '@driftline/schema';

const STEP = 1 / 252;
/** Hull-White's a and σ, in percent, which set the vol at each tenor. */
const [A, SIGMA] = [0.03, 1];
/** The β of every simulated rate: a half-life of 13 days, which a few years of data can show. */
export const REVERSION = 20;
/** In days: vol is so many times its usual size for the first `length` of each `period`. */
export const SHOCK = { factor: 3, length: 60, period: 300 };

/** Each tenor's years, and the level that it stays near. */
const TENORS = { SIM2Y: [2, 3.4], SIM5Y: [5, 3.7], SIM10Y: [10, 4], SIM30Y: [30, 4.4] };

/** A small yield curve with a level and a slope factor, whose vol is shocked again and again. */
export class DemoCurve {
  readonly tenors = Object.entries(TENORS).map(([symbol, [years, mean]]) => ({
    symbol,
    years,
    mean,
    rate: mean,
  }));
  readonly #random: Random;
  /** Since the first shock. */
  #day: number;

  constructor(seed: number, daysToShock: number) {
    this.#random = seededRandom(seed);
    this.#day = -daysToShock;
  }

  /** The true vol of the latest move. */
  vol(years: number): number {
    const isShocked = this.#day > 0 && (this.#day - 1) % SHOCK.period < SHOCK.length;
    return ((isShocked ? SHOCK.factor : 1) * SIGMA * -Math.expm1(-A * years)) / (A * years);
  }

  /** Each call moves the curve on by one day. */
  ticks(time: number): Tick[] {
    const { normal } = this.#random;
    const [level, slope] = [normal(), normal()];
    this.#day++;
    return this.tenors.map((tenor) => {
      const { symbol, years, mean, rate } = tenor;
      const loadings = [1, 0.3 * Math.log(years / 8), 0.15];
      const move =
        (loadings[0] * level + loadings[1] * slope + loadings[2] * normal()) / Math.hypot(...loadings);
      tenor.rate += REVERSION * (mean - rate) * STEP + this.vol(years) * Math.sqrt(STEP) * move;
      return { symbol, time, rate: tenor.rate };
    });
  }
}
