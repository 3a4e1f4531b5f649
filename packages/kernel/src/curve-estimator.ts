import type { Summary } from '@driftline/core';
import { defaultBandwidth } from './bandwidth.ts';
import { type Edges, type KernelName, kernelNames, kernels, type Smoothing } from './kernels.ts';
import { Lattice, type LatticeSnapshot } from './lattice.ts';
import type { Nodes } from './nodes.ts';
import { evenGrid, hasSpread } from './spread.ts';

export interface CurveOptions {
  /** Default: Gaussian. */
  kernel?: KernelName;
  /** Default: Silverman's rule at each read, and never below the levels' tick. */
  bandwidth?: number;
  /** Where to give the curve. Default: 41 even steps over the levels seen. */
  points?: readonly number[];
  edges?: Edges;
}

/** What every curve's reading holds besides its values. */
export interface CurveReading {
  bandwidth: number;
  points: readonly number[];
}

/** Enough to keep every kernel within 1% of direct sums, and a Gaussian within 0.05%. */
const NODES_PER_BANDWIDTH = 64;

/** Throws if the kernel, the bandwidth or the points are not valid. */
export function checkCurveOptions({ kernel = 'gaussian', bandwidth = 1, points = [] }: CurveOptions): void {
  if (!kernelNames.includes(kernel))
    throw new RangeError(`the kernel must be one of ${kernelNames.join(', ')}, not ${kernel}`);
  if (!(bandwidth > 0 && bandwidth < Infinity))
    throw new RangeError(`the bandwidth must be positive, not ${bandwidth}`);
  if (!points.every(Number.isFinite)) throw new RangeError('the points must be finite');
}

/** An estimator that folds rows into a lattice, in O(1) each, and smooths it when read. */
export abstract class CurveEstimator<Values> implements Summary<LatticeSnapshot> {
  protected readonly lattice: Lattice;
  readonly #options: CurveOptions;

  constructor(options: CurveOptions = {}) {
    checkCurveOptions(options);
    this.#options = options;
    this.lattice = new Lattice(
      options.bandwidth ? { finest: options.bandwidth / NODES_PER_BANDWIDTH, pages: 512 } : {},
    );
  }

  /** Null before any row, and while a bandwidth is to be found from rows that share one level. */
  read(): (CurveReading & Values) | null {
    const nodes = this.lattice.read();
    const options = this.#options;
    if (nodes.weight === 0 || (!options.bandwidth && !hasSpread(nodes))) return null;
    const kernel = kernels[options.kernel ?? 'gaussian'];
    const { bandwidth = defaultBandwidth(nodes, kernel), points = evenGrid(nodes), edges } = options;
    return { bandwidth, points, ...this.smooth(nodes, { kernel, bandwidth, edges }, points) };
  }

  merge(later: this): void {
    this.lattice.merge(later.lattice);
  }

  decay(factor: number): void {
    this.lattice.decay(factor);
  }

  snapshot(): LatticeSnapshot {
    return this.lattice.snapshot();
  }

  restore(snapshot: LatticeSnapshot): void {
    this.lattice.restore(snapshot);
  }

  protected abstract smooth(nodes: Nodes, smoothing: Smoothing, points: readonly number[]): Values;
}
