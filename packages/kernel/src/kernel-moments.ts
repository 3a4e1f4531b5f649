import { asColumns, checkBatch, type MergeableEstimator } from '@driftline/core';
import { checkCurveOptions, checkOptions, type CurveOptions } from './curve-estimator.ts';
import { type Kernel, kernels } from './kernels.ts';

/** A `KernelMoments` needs its bandwidth and points in advance. */
export type KernelMomentsOptions = Pick<CurveOptions, 'kernel'> &
  Required<Pick<CurveOptions, 'bandwidth' | 'points'>>;

/** What a `KernelMoments` reads, by point. The means are null out of the data's reach. */
export interface MomentCurves {
  density: number[];
  mean: (number | null)[];
  meanSquare: (number | null)[];
}

export interface KernelMomentsSnapshot {
  weight: number;
  sums: number[];
}

const BINS_PER_BANDWIDTH = 128;

/**
 * A level's density and the kernel means of a value and its square: for a rate's moves, its drift and variance.
 *
 * With the bandwidth and the points fixed in advance, the state is just Σw·K·yᵖ at each point, for p = 0, 1, 2.
 * An update, a merge and a read each cost O(points), which suits a window that is read at every step. A batch with
 * more rows than there are bins is binned first, in O(1) a row; under a Gaussian that moves the curves by about 0.01%.
 */
export class KernelMoments implements MergeableEstimator<
  [level: number, value: number],
  MomentCurves | null,
  KernelMomentsSnapshot
> {
  readonly #kernel: Kernel;
  readonly #bandwidth: number;
  readonly #points: readonly number[];
  #weight = 0;
  #sums: number[];

  constructor(options: KernelMomentsOptions) {
    const { bandwidth, points } = options;
    checkOptions(options, { bandwidth: [bandwidth !== undefined, 'given'], points: [!!points, 'given'] });
    checkCurveOptions(options);
    this.#kernel = kernels[options.kernel ?? 'gaussian'];
    this.#bandwidth = bandwidth;
    this.#points = points;
    this.#sums = new Array<number>(3 * points.length).fill(0);
  }

  update(level: number, value: number): void {
    this.updateBatch(asColumns<[number, number]>([level, value]));
  }

  updateBatch(columns: [levels: Float64Array, values: Float64Array], weights?: Float64Array): void {
    const [levels, values] = columns;
    if (!weights && levels.length === values.length && this.#addBinned(levels, values)) return;
    checkBatch(columns, weights);
    for (let row = 0; row < levels.length; row++) {
      const weight = weights ? weights[row] : 1;
      this.#weight += weight;
      this.#add(levels[row], weight, weight * values[row], weight * values[row] * values[row]);
    }
  }

  merge(later: KernelMoments): void {
    const [sums, more] = [this.#sums, later.#sums];
    for (let index = 0; index < sums.length; index++) sums[index] += more[index];
    this.#weight += later.#weight;
  }

  decay(factor: number): void {
    this.#sums = this.#sums.map((sum) => sum * factor);
    this.#weight *= factor;
  }

  read(): MomentCurves | null {
    if (this.#weight === 0) return null;
    const sums = this.#sums;
    const curves: MomentCurves = { density: [], mean: [], meanSquare: [] };
    for (let at = 0; at < sums.length; at += 3) {
      curves.density.push(sums[at] / (this.#bandwidth * this.#weight));
      curves.mean.push(sums[at] > 0 ? sums[at + 1] / sums[at] : null);
      curves.meanSquare.push(sums[at] > 0 ? sums[at + 2] / sums[at] : null);
    }
    return curves;
  }

  snapshot(): KernelMomentsSnapshot {
    return { weight: this.#weight, sums: [...this.#sums] };
  }

  restore({ weight, sums }: KernelMomentsSnapshot): void {
    this.#weight = weight;
    this.#sums = [...sums];
  }

  /** Adds rows at one level, given as their Σw, Σw·y and Σw·y². */
  #add(level: number, weight: number, total: number, squares: number): void {
    const [kernel, points, sums] = [this.#kernel, this.#points, this.#sums];
    for (let point = 0, at = 0; point < points.length; point++, at += 3) {
      const u = (level - points[point]) / this.#bandwidth;
      if (Math.abs(u) > kernel.reach) continue;
      const height = kernel.at(u);
      sums[at] += height * weight;
      sums[at + 1] += height * total;
      sums[at + 2] += height * squares;
    }
  }

  /** False, with nothing changed, if the batch is too short to gain by binning or holds a number that is not finite. */
  #addBinned(levels: Float64Array, values: Float64Array): boolean {
    if (levels.length < BINS_PER_BANDWIDTH) return false;
    const reach = this.#kernel.reach * this.#bandwidth;
    const from = this.#points.reduce((a, b) => Math.min(a, b), Infinity) - reach;
    const to = this.#points.reduce((a, b) => Math.max(a, b), from) + reach;
    const count = Math.ceil(((to - from) * BINS_PER_BANDWIDTH) / this.#bandwidth) + 1;
    if (!(count < levels.length)) return false;
    const bins = binRows(levels, values, from, BINS_PER_BANDWIDTH / this.#bandwidth, count);
    if (!bins.every(Number.isFinite)) return false;
    for (let at = 0; at < 4 * count; at += 4)
      if (bins[at] > 0) this.#add(bins[at + 1] / bins[at], bins[at], bins[at + 2], bins[at + 3]);
    this.#weight += levels.length;
    return true;
  }
}

/** The count, Σx, Σy and Σy² of each bin, and of one more for the rows outside. The loop allocates nothing. */
function binRows(
  levels: Float64Array,
  values: Float64Array,
  from: number,
  perUnit: number,
  count: number,
): Float64Array {
  const bins = new Float64Array(4 * (count + 1));
  for (let row = 0; row < levels.length; row++) {
    const x = levels[row];
    const y = values[row];
    const position = (x - from) * perUnit;
    const at = (position >= 0 && position < count ? position | 0 : count) << 2;
    bins[at] += 1;
    bins[at + 1] += x;
    bins[at + 2] += y;
    bins[at + 3] += y * y;
  }
  return bins;
}
