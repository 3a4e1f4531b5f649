import { countBelow } from '@driftline/numerics';
import { kernels, type Smoothing } from './kernels.ts';
import type { Nodes } from './nodes.ts';
import { levelTick } from './spread.ts';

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
  centre = NaN;
  first = 0;
  end = 0;
  /** Σw·K. A row's gap is its level less the centre: their mean under K, and Σw·K·(gap − mean)², which is 0 at one level. */
  mass = NaN;
  meanGap = NaN;
  spread = NaN;
  /** Rows, and rows with a non-zero value, each counted as K(u)/K(0). */
  rows = NaN;
  nonZero = NaN;
  readonly #peak: number;
  readonly #shrink: number;

  constructor(nodes: Nodes, smoothing: Smoothing) {
    this.nodes = nodes;
    this.smoothing = smoothing;
    this.weights = new Array<number>(nodes.levels.length).fill(0.5);
    this.#peak = smoothing.kernel.at(0);
    this.stride = levelTick(nodes);
    this.#shrink = Math.exp(-((this.stride / smoothing.bandwidth) ** 2));
  }

  centreOn(centre: number): this {
    if (centre === this.centre) return this;
    const { kernel, bandwidth } = this.smoothing;
    const { levels, spacing, nonZero } = this.nodes;
    const [weights, rows, shrink] = [this.weights, this.nodes.sums[0], this.#shrink];
    // A node exactly one reach away is inside, however its level was rounded.
    const reach = kernel.reach * bandwidth * (1 + 1e-9);
    const first = countBelow(levels, centre - reach);
    const end = countBelow(levels, centre + reach);
    // Along evenly spaced nodes a Gaussian's successive ratios are geometric: two products replace each `exp`.
    const gaussian = kernel === kernels.gaussian;
    const { stride } = this;
    const slack = gaussian ? spacing / 2 : 0;
    const step = stride / bandwidth;
    // prettier-ignore
    let mass = 0, gaps = 0, squares = 0, counted = 0;
    for (let node = first; node < end;) {
      let level = levels[node];
      const u = (level - centre) / bandwidth;
      let weight = gaussian ? kernels.gaussian.at(u) : kernel.at(Math.min(Math.abs(u), kernel.reach));
      let ratio = gaussian ? Math.exp(-step * (u + step / 2)) : 0;
      for (;;) {
        const gap = level - centre;
        const term = weight * rows[node];
        weights[node] = weight;
        mass += term;
        gaps += term * gap;
        squares += term * gap * gap;
        counted += weight * nonZero[node];
        if (++node === end || Math.abs(levels[node] - level - stride) >= slack) break;
        level = levels[node];
        weight *= ratio;
        ratio *= shrink;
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
    this.nonZero = counted / this.#peak;
    return this;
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
