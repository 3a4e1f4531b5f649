import type { Summary } from '@driftline/core';
import { defaultBandwidth } from './bandwidth.ts';
import { type Edges, type KernelName, kernelNames, kernels, type Smoothing } from './kernels.ts';
import { Lattice, type LatticeOptions, type LatticeSnapshot } from './lattice.ts';
import type { Nodes } from './nodes.ts';
import { evenGrid, hasSpread } from './spread.ts';

/** How a curve estimator smooths, and where. */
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

/** Throws a RangeError that names the first option whose check does not hold. */
export function checkOptions<Options extends object>(
  options: Options,
  checks: { [Name in keyof Options]?: [holds: boolean, expected: string] },
): void {
  for (const name in checks) {
    const [holds, expected] = checks[name] as [boolean, string];
    if (!holds) throw new RangeError(`${name} must be ${expected}, not ${String(options[name])}`);
  }
}

export function checkCurveOptions(options: CurveOptions): void {
  const { kernel = 'gaussian', bandwidth = 1, points = [], edges = {} } = options;
  const { lower = -Infinity, upper = Infinity } = edges;
  checkOptions(options, {
    kernel: [kernelNames.includes(kernel), `one of ${kernelNames.join(', ')}`],
    bandwidth: [bandwidth > 0 && bandwidth < Infinity, 'positive'],
    points: [points.every(Number.isFinite), 'finite'],
  });
  if (!(lower <= upper)) throw new RangeError(`edges must be in order, not ${lower} and ${upper}`);
}

/** What a curve is read from: the nodes of each value in a row, and the options with their defaults settled. */
export interface Binned {
  channels: Nodes[];
  smoothing: Smoothing;
  points: readonly number[];
}

type CurveSnapshot = LatticeSnapshot | LatticeSnapshot[];

/** An estimator that folds rows into lattices, in O(1) each, and smooths them when read. */
export abstract class CurveEstimator<Values> implements Summary<CurveSnapshot> {
  protected readonly lattices: Lattice[];
  readonly #options: CurveOptions;
  readonly #listed: boolean;

  /** `channels` asks for a list of lattices, one for each value of a row. By default one is sized for the bandwidth. */
  constructor(options: CurveOptions = {}, channels?: LatticeOptions[]) {
    checkCurveOptions(options);
    const { bandwidth } = options;
    const sized = bandwidth ? { finest: bandwidth / NODES_PER_BANDWIDTH, pages: 512 } : {};
    this.#options = options;
    this.#listed = channels !== undefined;
    this.lattices = (channels ?? [sized]).map((each) => new Lattice(each));
  }

  /** Null before any row, and while a bandwidth is to be found from rows that share one level. */
  read(): (CurveReading & Values) | null {
    return this.readFrom(...this.lattices.map((lattice) => lattice.read()));
  }

  /** As `read`, but from rows that were binned elsewhere, so that one lattice can serve several estimators. */
  readFrom(...channels: Nodes[]): (CurveReading & Values) | null {
    const binned = this.settle(channels);
    const values = binned && this.smooth(binned);
    return values && { bandwidth: binned.smoothing.bandwidth, points: binned.points, ...values };
  }

  merge(later: this): void {
    this.lattices.forEach((lattice, channel) => lattice.merge(later.lattices[channel]));
  }

  decay(factor: number): void {
    for (const lattice of this.lattices) lattice.decay(factor);
  }

  snapshot(): CurveSnapshot {
    return this.#listed ? this.lattices.map((lattice) => lattice.snapshot()) : this.lattices[0].snapshot();
  }

  restore(snapshot: CurveSnapshot): void {
    [snapshot].flat().forEach((each, channel) => this.lattices[channel].restore(each));
  }

  protected settle(channels: Nodes[]): Binned | null {
    const [nodes] = channels;
    const options = this.#options;
    if (nodes.weight === 0 || (!options.bandwidth && !hasSpread(nodes))) return null;
    const kernel = kernels[options.kernel ?? 'gaussian'];
    const { bandwidth = defaultBandwidth(nodes, kernel), points = evenGrid(nodes), edges } = options;
    return { channels, smoothing: { kernel, bandwidth, edges }, points };
  }

  protected abstract smooth(binned: Binned): Values | null;
}
