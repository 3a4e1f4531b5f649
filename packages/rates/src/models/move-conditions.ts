import { shiftPowerSums } from '@driftline/core';
import type { MomentConditions } from '@driftline/gmm';
import { diagonal, dot, type Vector, zeros } from '@driftline/numerics';
import type { Coordinates } from './coordinates.ts';
import { decayedTime } from './decayed-time.ts';
import type { ShortRateModel } from './model.ts';
import type { MoveSummary } from './move-summary.ts';

/** How many powers of the level, from the 0th, multiply each of the two residuals. */
export interface Instruments {
  drift: number;
  variance: number;
}

export function instrumentsOf(
  { matching, defaults }: ShortRateModel,
  { twoValued }: MoveSummary,
): Instruments {
  if (!matching) {
    const each = Math.max(2, Math.ceil(Object.keys(defaults).length / 2));
    return { drift: each, variance: each };
  }
  const { free } = matching;
  return {
    // Without reversion the level has a unit root, and e·x would make J reject a true model far too often.
    drift: free.includes('curvature') ? 3 : free.includes('speed') ? 2 : 1,
    // A surplus moment that all but repeats another would lend the drift a precision that is not there.
    variance: twoValued && !free.includes('logVolSlope') ? 1 : 2,
  };
}

/**
 * The conditions E[e·uᵃ] = 0 and E[v·uᵃ] = 0, where e is a move less its mean under the model, v is e² less its variance
 * and u the standardised level. They are polynomials in the move, so sums of its powers by level give their mean and
 * covariance at any θ. Moves are measured in residual standard deviations, so nothing depends on the rate's unit.
 */
export class MoveConditions implements MomentConditions {
  readonly count: number;
  readonly #model: ShortRateModel;
  readonly #summary: MoveSummary;
  readonly #coordinates: Coordinates;
  readonly #exact: boolean;
  readonly #instruments: Instruments;
  /** The mean and the variance of a move from each point, at `#theta`. */
  readonly #means: number[] = [];
  readonly #variances: number[] = [];
  #theta?: Vector;

  constructor(
    model: ShortRateModel,
    summary: MoveSummary,
    coordinates: Coordinates,
    instruments: Instruments,
    exact: boolean,
  ) {
    this.count = summary.count;
    this.#model = model;
    this.#summary = summary;
    this.#coordinates = coordinates;
    this.#exact = exact;
    this.#instruments = instruments;
  }

  mean(theta: Vector): Vector {
    this.#predict(theta);
    const { points, weight, level, spread, residual } = this.#summary;
    const { levels } = points;
    const [weights, moves, squares] = points.sums;
    const { drift, variance } = this.#instruments;
    const first = 1 / (weight * Math.sqrt(residual));
    const second = 1 / (weight * residual);
    const mean = zeros(drift + variance);
    for (let index = 0; index < levels.length; index++) {
      const m = this.#means[index];
      const u = (levels[index] - level) / spread;
      const e = moves[index] - m * weights[index];
      const v = squares[index] - m * (moves[index] + e) - this.#variances[index] * weights[index];
      addPowers(mean, 0, drift, e * first, u);
      addPowers(mean, drift, variance, v * second, u);
    }
    return mean;
  }

  covariance(theta: Vector): number[][] {
    this.#predict(theta);
    const { points, weight, level, spread, residual } = this.#summary;
    const { levels, sums } = points;
    const { drift, variance } = this.#instruments;
    // An element depends only on which residuals it pairs and on its total power of u: Σe²uᵏ, Σevuᵏ, Σv²uᵏ in turn.
    const orders = 2 * Math.max(drift, variance) - 1;
    const totals = zeros(3 * orders);
    // Σw·eᵖ at one level.
    const e = zeros(sums.length);
    const unit = 1 / Math.sqrt(residual);
    const second = 1 / (weight * residual);
    for (let index = 0; index < levels.length; index++) {
      const q = this.#variances[index];
      const u = (levels[index] - level) / spread;
      for (let power = 0; power < e.length; power++) e[power] = sums[power][index];
      shiftPowerSums(e, this.#means[index]);
      addPowers(totals, 0, orders, e[2] * second, u);
      addPowers(totals, orders, orders, (e[3] - q * e[1]) * second * unit, u);
      addPowers(totals, 2 * orders, orders, (e[4] - q * (2 * e[2] - q * e[0])) * second * unit * unit, u);
    }
    const size = drift + variance;
    const place = (moment: number): number => (moment < drift ? moment : orders + moment - drift);
    const covariance = diagonal(zeros(size));
    for (let row = 0; row < size; row++)
      for (let column = 0; column < size; column++)
        covariance[row][column] = totals[place(row) + place(column)];
    return covariance;
  }

  /** The variance of a move under the model, averaged over the sample. */
  meanVariance(theta: Vector): number {
    this.#predict(theta);
    const { points, weight } = this.#summary;
    return dot(this.#variances, points.sums[0]) / weight;
  }

  /**
   * Euler's moments are μΔ and σ²Δ. The exact ones let reversion at speed β act within the step: μ·D(β) and σ²·D(2β),
   * with D the decayed time and σ² taken where the rate is expected to be on average. That is exact when drift and
   * variance are linear in the level. A curved drift lends its mean slope for β.
   */
  #predict(theta: Vector): void {
    if (theta === this.#theta) return;
    this.#theta = theta;
    const model = this.#model;
    const params = this.#coordinates(theta);
    const { points, level, spread, step } = this.#summary;
    const low = model.positive ? Math.max(level - spread, level / 2) : level - spread;
    const high = 2 * level - low;
    const speed = this.#exact ? (model.drift(low, params) - model.drift(high, params)) / (high - low) : 0;
    const driftTime = decayedTime(speed, step);
    const varianceTime = driftTime * (1 - (speed * driftTime) / 2);
    const lead = this.#exact ? (driftTime * driftTime) / (2 * varianceTime) : 0;
    for (let index = 0; index < points.levels.length; index++) {
      const rate = points.levels[index];
      const drift = model.drift(rate, params);
      const expected = model.positive ? Math.max(rate + drift * lead, 1e-6 * rate) : rate + drift * lead;
      this.#means[index] = drift * driftTime;
      this.#variances[index] = model.variance(expected, params) * varianceTime;
    }
  }
}

/** Adds value·uᵏ to `totals[from + k]`, for k below `count`. */
function addPowers(totals: number[], from: number, count: number, value: number, u: number): void {
  for (let at = from, term = value; at < from + count; at++, term *= u) totals[at] += term;
}
