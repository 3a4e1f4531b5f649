import { kernels, type Smoothing } from './kernels.ts';
import { countBelow, type Nodes } from './nodes.ts';

/**
 * The nodes within a kernel's reach of a point, with their weights. One object serves a whole curve:
 * `centreOn` moves it, and allocates nothing.
 */
export class Neighbourhood {
  readonly nodes: Nodes;
  readonly smoothing: Smoothing;
  /** K((level − centre)/bandwidth) by node number, valid from `first` up to `end`. */
  readonly weights: number[];
  centre = NaN;
  first = 0;
  end = 0;

  constructor(nodes: Nodes, smoothing: Smoothing) {
    this.nodes = nodes;
    this.smoothing = smoothing;
    this.weights = new Array<number>(nodes.levels.length).fill(0.5);
  }

  centreOn(centre: number): this {
    const { kernel, bandwidth } = this.smoothing;
    // A node exactly one reach away is inside, however its level was rounded.
    const reach = kernel.reach * bandwidth * (1 + 1e-9);
    this.centre = centre;
    this.first = countBelow(this.nodes.levels, centre - reach);
    this.end = countBelow(this.nodes.levels, centre + reach);
    if (kernel === kernels.gaussian) this.#weighGaussian();
    else this.#weigh();
    return this;
  }

  #weigh(): void {
    const { kernel, bandwidth } = this.smoothing;
    for (let node = this.first; node < this.end; node++) {
      const distance = Math.abs(this.nodes.levels[node] - this.centre) / bandwidth;
      this.weights[node] = kernel.at(Math.min(distance, kernel.reach));
    }
  }

  /** Along evenly spaced nodes a Gaussian's successive ratios are geometric: two products replace each `exp`. */
  #weighGaussian(): void {
    const { weights, centre, end } = this;
    const { levels, spacing } = this.nodes;
    const { bandwidth } = this.smoothing;
    const step = spacing / bandwidth;
    const shrink = Math.exp(-step * step);
    for (let node = this.first; node < end;) {
      const u = (levels[node] - centre) / bandwidth;
      let weight = kernels.gaussian.at(u);
      let ratio = Math.exp(-step * (u + step / 2));
      do {
        weights[node++] = weight;
        weight *= ratio;
        ratio *= shrink;
      } while (node < end && levels[node] - levels[node - 1] < 1.5 * spacing);
    }
  }
}
