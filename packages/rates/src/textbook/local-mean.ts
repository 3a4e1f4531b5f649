import {
  gasserMullerWeights,
  localDesign,
  Neighbourhood,
  type Nodes,
  type Smoothing,
} from '@driftline/kernel';

/** How the moves near a level are weighed: by the kernel, as a local line does, or by Gasser-Müller's intervals. */
export const weightings = ['local-constant', 'local-linear', 'gasser-muller'] as const;
export type Weighting = (typeof weightings)[number];

export interface LocalSmoothing extends Smoothing {
  weighting: Weighting;
}

/** A curve's value at one level, with its standard error. */
export interface Point {
  value: number;
  se: number;
}

/** Null at a level that the data say nothing about. */
export type PointCurve = (level: number) => Point | null;

/** Fewer moves near a level than this cannot show their own scatter. One right on the level counts as 1. */
const LEAST_ROWS = 5;

/** A kernel-weighted mean at any level, which is a weighted sum of the rows. Its arrays are reused by `centreOn`. */
export class LocalMean {
  /** The weight of one row at each node from `first` up to `end`. Over all rows they add up to 1. */
  readonly shares: Float64Array;
  first = 0;
  end = 0;
  /** Whether enough rows lie near the centre for a mean and its error. */
  isSupported = false;
  readonly #near: Neighbourhood;
  readonly #weighting: Weighting;

  constructor(nodes: Nodes, smoothing: LocalSmoothing) {
    this.#near = new Neighbourhood(nodes, smoothing);
    this.#weighting = smoothing.weighting;
    this.shares = new Float64Array(nodes.levels.length);
  }

  /** Moves to a level; false if no row is within reach. */
  centreOn(level: number): boolean {
    const { first, end, weights, nodes, smoothing } = this.#near.centreOn(level);
    const { levels, sums } = nodes;
    const { height, tilt, rows } = localDesign(this.#near, this.#weighting === 'local-linear' ? 0 : Infinity);
    [this.first, this.end] = [first, end];
    this.isSupported = (rows * nodes.weight) / nodes.squaredWeight > LEAST_ROWS * (1 - 1e-9);
    if (!(rows > 0 && Number.isFinite(height))) return false;

    if (this.#weighting === 'gasser-muller') {
      // The intervals of the nodes just out of reach still overlap the kernel.
      [this.first, this.end] = [Math.max(first - 1, 0), Math.min(end + 1, levels.length)];
      const byNode = gasserMullerWeights(nodes, smoothing, level);
      for (let node = this.first; node < this.end; node++) this.shares[node] = byNode[node] / sums[0][node];
    } else {
      for (let node = first; node < end; node++)
        this.shares[node] = weights[node] * (height + tilt * (levels[node] - level));
    }
    return true;
  }

  /** How far above the centre the rows lie, on average. It is 0 for a local line. */
  meanGap(): number {
    const { nodes, centre } = this.#near;
    let gap = 0;
    for (let node = this.first; node < this.end; node++)
      gap += this.shares[node] * nodes.sums[0][node] * (nodes.levels[node] - centre);
    return gap;
  }

  /** The mean of the moves, or of their squares, with White's standard error. */
  ofMoves(power: 1 | 2): Point {
    const { sums, weight, squaredWeight } = this.#near.nodes;
    const { shares, first, end } = this;
    let [value, variance] = [0, 0];
    for (let node = first; node < end; node++) value += shares[node] * sums[power][node];
    for (let node = first; node < end; node++)
      variance +=
        shares[node] ** 2 *
        (sums[2 * power][node] - 2 * value * sums[power][node] + value ** 2 * sums[0][node]);
    return { value, se: Math.sqrt((Math.max(variance, 0) * squaredWeight) / weight) };
  }
}
