import { normalDensity } from '@driftline/core';
import { countBelow } from '@driftline/numerics';
import { kernels, type Smoothing } from './kernels.ts';
import type { Nodes } from './nodes.ts';
import { levelTick } from './spread.ts';

/** Past about this many strides, stepping to the next node takes longer than an `exp`. */
const LONGEST_JUMP = 12;

/**
 * The nodes within a kernel's reach of a point, with their weights and how they lie about it. One object serves a
 * whole curve: `centreOn` moves it, and allocates nothing.
 */
export class Neighbourhood {
  readonly nodes: Nodes;
  readonly smoothing: Smoothing;
  /** K((level − centre)/bandwidth) by node number, valid from `first` up to `end`. */
  readonly weights: number[];
  /** The usual gap between two nodes: their spacing, or the tick of quotes that fall on few of them. */
  readonly stride: number;
  /**
   * The strides from each node to the next; 0 if they are many or not whole. Along a run of such jumps an exponential
   * in the level is geometric, and so are a Gaussian's successive ratios: products then replace each `exp`.
   */
  readonly jumps: number[];
  centre = NaN;
  first = 0;
  end = 0;
  /** Σw·K. A row's gap is its level less the centre: their mean under K, and Σw·K·(gap − mean)², which is 0 at one level. */
  mass = NaN;
  meanGap = NaN;
  spread = NaN;
  /** The rows, each counted as K(u)/K(0). */
  rows = NaN;
  readonly #peak: number;
  readonly #shrink: number;

  constructor(nodes: Nodes, smoothing: Smoothing) {
    this.nodes = nodes;
    this.smoothing = smoothing;
    this.#peak = smoothing.kernel.at(0);
    this.stride = levelTick(nodes);
    this.jumps = jumpsOf(nodes, this.stride);
    this.weights = new Array<number>(nodes.levels.length).fill(NaN);
    this.#shrink = Math.exp(-((this.stride / smoothing.bandwidth) ** 2));
  }

  centreOn(centre: number): this {
    if (centre === this.centre) return this;
    const { kernel, bandwidth } = this.smoothing;
    const { levels, sums } = this.nodes;
    const { weights, jumps, stride } = this;
    const rows = sums[0];
    const shrink = this.#shrink;
    // A node exactly one reach away is inside, however its level was rounded.
    const reach = kernel.reach * bandwidth * (1 + 1e-9);
    const first = countBelow(levels, centre - reach);
    const end = countBelow(levels, centre + reach);
    const gaussian = kernel === kernels.gaussian;
    const step = stride / bandwidth;
    // prettier-ignore
    let mass = 0, gaps = 0, squares = 0;
    for (let node = first; node < end;) {
      let gap = levels[node] - centre;
      const u = gap / bandwidth;
      let weight = gaussian ? normalDensity(u) : kernel.at(Math.min(Math.abs(u), kernel.reach));
      let ratio = gaussian ? Math.exp(-step * (u + step / 2)) : 0;
      const stop = gaussian ? end : node + 1;
      // One flat loop over strides, since V8 hoists its checks only out of an innermost loop.
      for (let ahead = 1; ahead > 0 && node < stop; gap += stride, weight *= ratio, ratio *= shrink) {
        if (--ahead > 0) continue;
        const term = weight * rows[node];
        mass += term;
        gaps += term * gap;
        squares += term * gap * gap;
        weights[node] = weight;
        ahead = jumps[node++];
      }
    }
    this.centre = centre;
    this.first = first;
    this.end = end;
    this.mass = mass;
    this.meanGap = gaps / mass;
    const spread = squares - gaps * this.meanGap;
    this.spread = spread > 1e-10 * squares ? spread : 0;
    this.rows = mass / this.#peak;
    return this;
  }

  /** As `rows`, of those whose value is not zero. */
  nonZeroRows(): number {
    const { weights, end } = this;
    const { nonZero } = this.nodes;
    let total = 0;
    for (let node = this.first; node < end; node++) total += weights[node] * nonZero[node];
    return total / this.#peak;
  }

  /** The ridge on a local slope that `count` rows make, one kernel standard deviation away, as a share of `spread`. */
  penalty(count: number): number {
    const width = this.smoothing.bandwidth * this.smoothing.kernel.sd;
    return this.spread > 0 ? (count * this.#peak * width * width) / this.spread : Infinity;
  }

  /**
   * The slope b of a local line's equivalent kernel K(u)·(1/`mass` + b·(gap − `meanGap`)), under a `penalty` of `ridge`
   * rows. An infinite ridge, or rows at one level, give 0: a local constant.
   */
  equivalentSlope(ridge: number): number {
    return this.spread > 0 ? -this.meanGap / (this.spread * (1 + this.penalty(ridge))) : 0;
  }
}

function jumpsOf({ levels, spacing }: Nodes, stride: number): number[] {
  const jumps = new Array<number>(levels.length).fill(0);
  const inverse = 1 / stride;
  for (let node = 0; node + 1 < levels.length; node++) {
    const gap = levels[node + 1] - levels[node];
    const strides = Math.floor(gap * inverse + 0.5);
    if (strides <= LONGEST_JUMP && Math.abs(gap - strides * stride) < spacing / 2) jumps[node] = strides | 0;
  }
  return jumps;
}
