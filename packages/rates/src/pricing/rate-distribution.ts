import { normalCdf, normalDensity } from '@driftline/core';
import { firstRoot } from '@driftline/numerics';
import { ForwardEquation } from './forward-equation.ts';
import { rateGrid } from './rate-grid.ts';
import { checkPositive, riskNeutral, type ShortRate } from './short-rate.ts';

export interface DistributionOptions {
  /** Today's short rate. */
  rate: number;
  /** In years. */
  horizon: number;
  /** The market price of risk λ, per root year. The default, 0, gives the real-world distribution. */
  riskPrice?: number;
  /** Levels in the grid. Cost grows, and error falls, as its square. Default 400. */
  resolution?: number;
}

/** An option worth less than this share of a standard deviation is lost in the solver's error. */
const LEAST_VALUE = 1e-5;

/** The rate's distribution at a horizon, from the forward equation. Figures are in the dynamics' own unit. */
export class RateDistribution {
  readonly mean: number;
  readonly sd: number;
  readonly #horizon: number;
  readonly #levels: Float64Array;
  readonly #mass: Float64Array;

  constructor(dynamics: ShortRate, { rate, horizon, riskPrice = 0, resolution = 400 }: DistributionOptions) {
    checkPositive('the horizon', horizon);
    checkPositive('the resolution', resolution);
    const priced = riskNeutral(dynamics, riskPrice);
    this.#horizon = horizon;
    this.#levels = rateGrid(priced, { rate, years: horizon, reach: 6 })(resolution);
    const equation = new ForwardEquation(priced, this.#levels, rate, { upwind: true });
    equation.advance(horizon, Math.ceil(resolution / 5));
    this.#mass = equation.mass;
    this.mean = rate + this.expect((level) => level - rate);
    const variance = this.expect((level) => (level - this.mean) ** 2);
    this.sd = Math.sqrt(Math.max(variance, 0));
  }

  /** The mean of any payoff of the rate, undiscounted. */
  expect(payoff: (rate: number) => number): number {
    return this.#levels.reduce((sum, level, node) => sum + this.#mass[node] * payoff(level), 0);
  }

  quantile(probability: number): number {
    if (!(probability > 0 && probability < 1))
      throw new RangeError(`a probability must lie between 0 and 1, not ${probability}`);
    const [levels, mass] = [this.#levels, this.#mass];
    let [node, left] = [0, probability];
    while (node < levels.length - 1 && left > mass[node]) left -= mass[node++];
    // A level's mass is spread over the cell that reaches halfway to each neighbour.
    const [from, to] = [-1, 1].map((side) => (levels[node] + (levels[node + side] ?? levels[node])) / 2);
    return from + (to - from) * Math.min(left / mass[node], 1);
  }

  /**
   * The normal (Bachelier) vol, per root year, that gives a futures-style option on the rate its model value.
   * Null at a strike so far out that the option is worthless.
   */
  impliedVol(strike: number): number | null {
    const side = strike < this.mean ? -1 : 1;
    const value = this.expect((level) => Math.max(side * (level - strike), 0));
    if (!(value > LEAST_VALUE * this.sd)) return null;
    const gap = Math.abs(strike - this.mean);
    const bachelier = (sd: number): number => sd * normalDensity(gap / sd) - gap * normalCdf(-gap / sd);
    // An option is worth between 0.39·sd − gap/2 and 0.4·sd, which brackets the search.
    const search = { from: value, stride: 3 * (value + gap), tolerance: 1e-13 * this.sd };
    const sd = firstRoot((trial) => bachelier(trial) - value, search);
    return sd && sd / Math.sqrt(this.#horizon);
  }
}
