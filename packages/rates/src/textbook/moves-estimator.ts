import { asColumns, checkBatch, type Columns, type MergeableEstimator } from '@driftline/core';
import {
  type CurveOptions,
  type CurveReading,
  defaultBandwidth,
  evenGrid,
  kernels,
  Lattice,
  type LatticeSnapshot,
  type Nodes,
} from '@driftline/kernel';
import { type LocalSmoothing, type Weighting, weightings } from './local-mean.ts';

export interface MovesOptions extends Omit<CurveOptions, 'resolution'> {
  /** Default: local-constant. */
  weighting?: Weighting;
  /** Steps in a year. Default 252. */
  stepsPerYear?: number;
}

/** What a method reads from: the nodes of each channel, and the options with their defaults settled. */
export interface Binned {
  channels: Nodes[];
  smoothing: LocalSmoothing;
  points: readonly number[];
  stepsPerYear: number;
}

/** Throws a RangeError that names the first option for which `valid` is false. */
export function checkOptions<Options extends object>(
  options: Options,
  valid: { [Name in keyof Options & string]?: [holds: boolean, expected: string] },
): void {
  for (const [name, [holds, expected]] of Object.entries(valid) as [
    keyof Options & string,
    [boolean, string],
  ][])
    if (!holds) throw new RangeError(`${name} must be ${expected}, not ${String(options[name])}`);
}

/** The lattices of a row's values, all binned by its level, which comes first. O(1) a row; a read smooths them. */
export abstract class MovesEstimator<Row extends [number, ...number[]], Values> implements MergeableEstimator<
  Row,
  (CurveReading & Values) | null,
  LatticeSnapshot[]
> {
  readonly #lattices: Lattice[];
  readonly #options: MovesOptions;

  constructor(options: MovesOptions, channels = 1) {
    const {
      kernel = 'gaussian',
      bandwidth = 1,
      points = [],
      weighting = 'local-constant',
      stepsPerYear = 1,
    } = options;
    checkOptions(options, {
      kernel: [Object.hasOwn(kernels, kernel), Object.keys(kernels).join(' or ')],
      bandwidth: [bandwidth > 0 && bandwidth < Infinity, 'positive'],
      points: [points.every(Number.isFinite), 'finite'],
      weighting: [weightings.includes(weighting), weightings.join(' or ')],
      stepsPerYear: [stepsPerYear > 0 && stepsPerYear < Infinity, 'positive'],
    });
    this.#options = options;
    this.#lattices = Array.from({ length: channels }, () => new Lattice({ pages: 256 }));
  }

  update(...row: Row): void {
    this.updateBatch(asColumns(row));
  }

  updateBatch(columns: Columns<Row>, weights?: Float64Array): void {
    const [levels, ...rest] = columns as Float64Array[];
    checkBatch([levels, ...rest], weights);
    const channels = this.channelsOf(rest);
    if (channels.length !== this.#lattices.length)
      throw new RangeError(`a row of ${columns.length} numbers does not fit`);
    checkBatch(channels);
    this.#lattices.forEach((lattice, channel) => lattice.updateBatch([levels, channels[channel]], weights));
  }

  /** Null until moves have started from two levels. */
  read(): (CurveReading & Values) | null {
    const binned = this.binned();
    if (!binned) return null;
    const values = this.fit(binned);
    return values && { bandwidth: binned.smoothing.bandwidth, points: binned.points, ...values };
  }

  merge(later: this): void {
    this.#lattices.forEach((lattice, channel) => lattice.merge(later.#lattices[channel]));
  }

  decay(factor: number): void {
    for (const lattice of this.#lattices) lattice.decay(factor);
  }

  snapshot(): LatticeSnapshot[] {
    return this.#lattices.map((lattice) => lattice.snapshot());
  }

  restore(snapshot: LatticeSnapshot[]): void {
    this.#lattices.forEach((lattice, channel) => lattice.restore(snapshot[channel]));
  }

  protected binned(): Binned | null {
    const channels = this.#lattices.map((lattice) => lattice.read());
    const [nodes] = channels;
    if (nodes.min === nodes.max) return null;
    const { weighting = 'local-constant', stepsPerYear = 252, edges } = this.#options;
    const kernel = kernels[this.#options.kernel ?? 'gaussian'];
    const { bandwidth = defaultBandwidth(nodes, kernel), points = evenGrid(nodes) } = this.#options;
    return { channels, smoothing: { kernel, bandwidth, edges, weighting }, points, stepsPerYear };
  }

  /** The values to bin, from the columns after the level. */
  protected channelsOf(columns: Float64Array[]): Float64Array[] {
    return columns;
  }

  protected abstract fit(binned: Binned): Values | null;
}
