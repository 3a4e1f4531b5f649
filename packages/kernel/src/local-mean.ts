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

/** A local regression at any level, as the weighted sum of the rows that it is. Its arrays are reused by `centreOn`. */
export class LocalMean {
  readonly near: Neighbourhood;
  /** The equivalent kernel: the weight of one row at each node from `first` up to `end`. Over all rows they add up to 1. */
  readonly shares: number[];
  first = 0;
  end = 0;
  readonly #weighting: Weighting;
  readonly #ridge: number;

  /** `ridge` is the `Neighbourhood.penalty` on the slope of a local line. */
  constructor(near: Neighbourhood, weighting: Weighting, ridge = 0) {
    this.near = near;
    this.shares = near.weights.slice();
    this.#weighting = weighting;
    this.#ridge = weighting === 'local-linear' ? ridge : Infinity;
  }

  /** Moves to a level; false if no row is within reach. */
  centreOn(level: number): boolean {
    const { near, shares } = this;
    const { first, end, weights, mass, meanGap, nodes } = near.centreOn(level);
    const { levels } = nodes;
    const slope = near.equivalentSlope(this.#ridge);
    const height = 1 / mass - slope * meanGap;
    this.first = first;
    this.end = end;
    if (!(mass > 0 && Number.isFinite(height))) return false;

    if (this.#weighting === 'gasser-muller') {
      // The intervals of the nodes just out of reach still overlap the kernel.
      const byNode = gasserMullerWeights(nodes, near.smoothing, level);
      while (byNode[this.first - 1] > 0) this.first--;
      while (byNode[this.end] > 0) this.end++;
      for (let node = this.first; node < this.end; node++) shares[node] = byNode[node] / nodes.sums[0][node];
    } else {
      for (let node = first; node < end; node++)
        shares[node] = weights[node] * (height + slope * (levels[node] - level));
    }
    return true;
  }

  /** How far above the centre the rows lie, on average. It is 0 for a local line. */
  meanGap(): number {
    const { nodes, centre } = this.near;
    let gap = 0;
    for (let node = this.first; node < this.end; node++)
      gap += this.shares[node] * nodes.sums[0][node] * (nodes.levels[node] - centre);
    return gap;
  }

  /** The fit of yᵖ. */
  mean(power: number): number {
    const { shares, end } = this;
    const values = this.near.nodes.sums[power];
    let total = 0;
    for (let node = this.first; node < end; node++) total += shares[node] * values[node];
    return total;
  }

  /** A fit of y or y², by default `mean`, with White's standard error. */
  withError(power: number, value = this.mean(power)): Fitted {
    const variance = this.#squared(2 * power) - value * (2 * this.#squared(power) - value * this.#squared(0));
    return { value, se: Math.sqrt(Math.max(variance, 0)) };
  }

  /** The variance of a fit to independent values of variance 1. */
  unitVariance(): number {
    return this.#squared(0);
  }

  /** Σ share²·yᵖ over rows. Unequal row weights are allowed for by Kish's effective count. */
  #squared(power: number): number {
    const { shares, end } = this;
    const { sums, weight, squaredWeight } = this.near.nodes;
    const values = sums[power];
    let total = 0;
    for (let node = this.first; node < end; node++) total += shares[node] * shares[node] * values[node];
    return (total * squaredWeight) / weight;
  }
}
