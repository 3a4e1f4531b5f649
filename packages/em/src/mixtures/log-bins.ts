import { asColumns, checkBatch, type MergeableEstimator } from '@driftline/core';
import { effectiveCount } from '@driftline/numerics';

/** Weighted values that stand in for many rows. */
export interface Points {
  values: number[];
  /** Scaled to sum to Kish's effective count, which is the count when rows weigh the same. */
  weights: number[];
}

export interface LogBinsOptions {
  /** Keep the narrowest bins of which at most this many are occupied. Without it, a power of ten has eight. */
  most?: number;
}

export interface LogBinsSnapshot {
  halvings: number;
  squaredWeight: number;
  cells: number[];
}

const PER_DECADE = 8;
/** Moves the edges, in bins, to where no decimal or fractional quote lies. */
const PHASE = 1 / Math.PI;
const MOST_HALVINGS = 36;
/** A cell holds its origin, which is the first value that fell in the bin, and Σw·uᵖ for p = 0 … 3 about it. */
const CELL = 5;

/**
 * Values in signed logarithmic bins, with zero in a bin of its own. A bin reads as the two weighted points that
 * have its first three moments (Gauss's rule), so a likelihood summed over the points errs only by the fourth power
 * of the bins' width, and not at all where a bin holds one or two distinct values.
 *
 * The edges repeat every power of ten and depend on the set of values alone: merges are exact, and percent,
 * decimals and basis points bin alike. O(1) a row.
 */
export class LogBins implements MergeableEstimator<[value: number], Points, LogBinsSnapshot> {
  readonly #most: number;
  /** How many times the widest bins are cut in two. */
  #halvings = 0;
  /** Bins in a factor of e. */
  #density = 0;
  #phase = 0;
  #squaredWeight = 0;
  #cells: number[] = [];
  /** Bin number → position in `#cells`. */
  #positions = new Map<number, number>();

  constructor({ most = Infinity }: LogBinsOptions = {}) {
    if (!(most >= 1)) throw new RangeError(`there must be at least 1 bin, not ${most}`);
    this.#most = most;
    this.#rebin(most === Infinity ? 0 : MOST_HALVINGS);
  }

  /** A bin's width as a share of the values in it; 0 while every distinct value has a bin to itself. */
  get relativeWidth(): number {
    return this.#halvings === MOST_HALVINGS ? 0 : 1 / this.#density;
  }

  update(value: number): void {
    this.updateBatch(asColumns<[number]>([value]));
  }

  /** The hot loop: it allocates only for a new bin. */
  updateBatch([values]: [Float64Array], weights?: Float64Array): void {
    checkBatch([values], weights);
    let squaredWeight = this.#squaredWeight;
    for (let row = 0; row < values.length; row++) {
      const weight = weights ? weights[row] : 1;
      const at = this.#positionOf(values[row]);
      const cells = this.#cells;
      const u = values[row] - cells[at];
      cells[at + 1] += weight;
      cells[at + 2] += weight * u;
      cells[at + 3] += weight * u * u;
      cells[at + 4] += weight * u * u * u;
      squaredWeight += weight * weight;
      if (cells.length > this.#most * CELL) this.#keepBudget();
    }
    this.#squaredWeight = squaredWeight;
  }

  merge(later: LogBins): void {
    if (later.#halvings < this.#halvings) this.#rebin(later.#halvings);
    this.#addCells(later.#cells);
    this.#squaredWeight += later.#squaredWeight;
    this.#keepBudget();
  }

  decay(factor: number): void {
    this.#cells = this.#cells.map((sum, index) => (index % CELL === 0 ? sum : sum * factor));
    this.#squaredWeight *= factor * factor;
  }

  /** A copy with at most `most` bins, or with the widest bins if those are still more. */
  coarsened(most: number): LogBins {
    const copy = new LogBins({ most });
    copy.merge(this);
    return copy;
  }

  /** The bins that the absolute values would have filled. */
  magnitudes(): LogBins {
    const folded = new LogBins();
    folded.#rebin(this.#halvings);
    // The origin and the odd moments change sign.
    const cells = this.#cells.slice();
    for (let at = 0; at < cells.length; at += CELL) {
      if (cells[at] < 0) for (let odd = at; odd < at + CELL; odd += 2) cells[odd] *= -1;
    }
    folded.#addCells(cells);
    folded.#squaredWeight = this.#squaredWeight;
    return folded;
  }

  read(): Points {
    const cells = this.#cells;
    const points: Points = { values: [], weights: [] };
    let total = 0;
    for (let at = 0; at < cells.length; at += CELL) total += cells[at + 1];
    const scale = effectiveCount({ weight: total, squaredWeight: this.#squaredWeight }) / total;
    for (let at = 0; at < cells.length; at += CELL) {
      const weight = cells[at + 1] * scale;
      if (!(weight > 0)) continue;
      const shift = cells[at + 2] / cells[at + 1];
      const mean = cells[at] + shift;
      const square = cells[at + 3] / cells[at + 1];
      const variance = square - shift * shift;
      // A spread this small is rounding error: 5.33 − 5.32 is not quite 5.32 − 5.31.
      if (variance <= 1e-10 * square + 1e-22 * mean * mean) {
        points.values.push(mean);
        points.weights.push(weight);
        continue;
      }
      // Half the third central moment over the second: how far the two points' midpoint lies from the mean.
      const skew = (cells[at + 4] / cells[at + 1] - shift * (3 * variance + shift * shift)) / (2 * variance);
      const halfGap = Math.sqrt(variance + skew * skew);
      points.values.push(mean + skew - halfGap, mean + skew + halfGap);
      points.weights.push((weight * (1 + skew / halfGap)) / 2, (weight * (1 - skew / halfGap)) / 2);
    }
    return points;
  }

  snapshot(): LogBinsSnapshot {
    return { halvings: this.#halvings, squaredWeight: this.#squaredWeight, cells: [...this.#cells] };
  }

  restore({ halvings, squaredWeight, cells }: LogBinsSnapshot): void {
    this.#cells = cells;
    this.#rebin(halvings);
    this.#squaredWeight = squaredWeight;
  }

  /** The position of a value's cell, which is added if new. */
  #positionOf(value: number): number {
    // Two bits tell the sign, so that zero has a number of its own.
    const bin =
      value === 0
        ? 0
        : 4 * Math.floor(Math.log(Math.abs(value)) * this.#density + this.#phase) + (value < 0 ? 1 : 2);
    // A Map is quicker with a number that is known to be a small integer.
    let at = (bin | 0) === bin ? this.#positions.get(bin | 0) : this.#positions.get(bin);
    if (at === undefined) {
      at = this.#cells.push(value, 0, 0, 0, 0) - CELL;
      this.#positions.set(bin, at);
    }
    return at;
  }

  /** Adds cells of bins no wider than ours, moving each one's moments to our origin. */
  #addCells(source: number[]): void {
    const cells = this.#cells;
    for (let from = 0; from < source.length; from += CELL) {
      const at = this.#positionOf(source[from]);
      const u = source[from] - cells[at];
      const weight = source[from + 1];
      cells[at + 1] += weight;
      cells[at + 2] += source[from + 2] + u * weight;
      cells[at + 3] += source[from + 3] + u * (2 * source[from + 2] + u * weight);
      cells[at + 4] +=
        source[from + 4] + u * (3 * source[from + 3] + u * (3 * source[from + 2] + u * weight));
    }
  }

  #keepBudget(): void {
    while (this.#positions.size > this.#most && this.#halvings > 0) this.#rebin(this.#halvings - 1);
  }

  #rebin(halvings: number): void {
    const finer = this.#cells;
    this.#halvings = halvings;
    this.#density = PER_DECADE * Math.LOG10E * 2 ** halvings;
    this.#phase = PHASE * 2 ** halvings;
    this.#cells = [];
    this.#positions = new Map();
    this.#addCells(finer);
  }
}
