import { rowWeight } from '@driftline/numerics';
import { gasserMullerWeights } from './gasser-muller.ts';
import type { Neighbourhood } from './neighbourhood.ts';

/** The names of each `Weighting`. */
export const weightings = ['local-constant', 'local-linear', 'gasser-muller'] as const;
/** How the rows near a level are weighed: by the kernel, as a local line does, or by Gasser-Müller's intervals. */
export type Weighting = (typeof weightings)[number];

/** A fit at one point, with its standard error for independent rows. */
export interface Fitted {
  value: number;
  se: number;
}

/** By the power p of y: Σ share·yᵖ, and Σ share²·yᵖ. Those that no error needs are NaN. */
type ErrorSums = Record<'means' | 'squared', number[]>;

/** A local regression at any level, as the weighted sum of the rows that it is. Each fit is O(nodes within reach). */
export class LocalMean {
  readonly near: Neighbourhood;
  /** The weight of one row at each node from `first` up to `end`, before any slope, and up to a factor. */
  readonly weights: number[];
  first = 0;
  end = 0;
  readonly #weighting: Weighting;
  readonly #ridge: number;
  /** A row's share of the fit is its weight times `height + slope · (level − centre)`. The shares add up to 1. */
  #height = NaN;
  #slope = NaN;
  #errorSums?: ErrorSums;

  /** `ridge` is the `Neighbourhood.penalty` on the slope of a local line. */
  constructor(near: Neighbourhood, weighting: Weighting, ridge = 0) {
    this.near = near;
    this.weights = weighting === 'gasser-muller' ? near.weights.slice() : near.weights;
    this.#weighting = weighting;
    this.#ridge = weighting === 'local-linear' ? ridge : Infinity;
  }

  /** Moves to a level, and its neighbourhood with it; false if no row is within reach. */
  centreOn(level: number): boolean {
    const { near } = this;
    const { first, end, mass, meanGap, nodes } = near.centreOn(level);
    this.first = first;
    this.end = end;
    this.#slope = near.equivalentSlope(this.#ridge);
    this.#height = 1 / mass - this.#slope * meanGap;
    this.#errorSums = undefined;
    if (!(mass > 0 && Number.isFinite(this.#height))) return false;

    if (this.#weighting === 'gasser-muller') {
      // The intervals of the nodes just out of reach still overlap the kernel.
      const byNode = gasserMullerWeights(nodes, near.smoothing, level);
      while (byNode[this.first - 1] > 0) this.first--;
      while (byNode[this.end] > 0) this.end++;
      for (let node = this.first; node < this.end; node++)
        this.weights[node] = byNode[node] / nodes.sums[0][node];
      this.#height = 1;
    }
    return true;
  }

  /** How far above the centre the rows lie, on average. It is 0 for a local line. */
  meanGap(): number {
    const { nodes, centre, meanGap, spread } = this.near;
    if (this.#weighting !== 'gasser-muller') return meanGap + this.#slope * spread;
    let gap = 0;
    for (let node = this.first; node < this.end; node++)
      gap += this.weights[node] * nodes.sums[0][node] * (nodes.levels[node] - centre);
    return gap;
  }

  /** The fit of yᵖ. */
  mean(power: number): number {
    const { weights, end } = this;
    const { nodes, centre } = this.near;
    const { levels } = nodes;
    const values = nodes.sums[power];
    const height = this.#height;
    const slope = this.#slope;
    let total = 0;
    for (let node = this.first; node < end; node++)
      total += weights[node] * (height + slope * (levels[node] - centre)) * values[node];
    return total;
  }

  /** A fit of y or y², by default `mean`, with White's standard error. One pass serves both powers. */
  withError(power: 1 | 2, given?: number): Fitted {
    const { means, squared } = (this.#errorSums ??= this.#sumForErrors());
    const value = given ?? means[power];
    const variance = squared[2 * power] - value * (2 * squared[power] - value * squared[0]);
    return { value, se: Math.sqrt(Math.max(variance, 0) * rowWeight(this.near.nodes)) };
  }

  /** The variance of a fit to independent values of variance 1. */
  unitVariance(): number {
    return (this.#errorSums ??= this.#sumForErrors()).squared[0] * rowWeight(this.near.nodes);
  }

  /** The hot loop. */
  #sumForErrors(): ErrorSums {
    const { weights, end } = this;
    const { nodes, centre } = this.near;
    const { levels } = nodes;
    const { 0: rows, 1: values, 2: squares, 4: fourths } = nodes.sums;
    const height = this.#height;
    const slope = this.#slope;
    // prettier-ignore
    let mean = 0, meanSquare = 0, power0 = 0, power1 = 0, power2 = 0, power4 = 0;
    for (let node = this.first; node < end; node++) {
      const share = weights[node] * (slope === 0 ? height : height + slope * (levels[node] - centre));
      const value = share * values[node];
      const square = share * squares[node];
      mean += value;
      meanSquare += square;
      power0 += share * share * rows[node];
      power1 += share * value;
      power2 += share * square;
      power4 += share * share * fourths[node];
    }
    return { means: [1, mean, meanSquare], squared: [power0, power1, power2, NaN, power4] };
  }
}
