import studentCdf from '@stdlib/stats-base-dists-t-cdf';
import { doubles } from '../../plain-data.ts';

/**
 * The distribution of a standardised residual: the weight of past ones in each of 80 fixed bins, forgotten
 * exponentially. The bins are even in asinh(2z), so 0.06 wide at the centre and 13% of z in the tails, out to ±40.
 */
export interface Histogram {
  /** In multiples of `unit`, and in single precision to halve what is stored. */
  weights: number[];
  /** In steps. Forgetting shrinks it, and so need not touch the bins. */
  unit: number;
}

const BINS = 80;
const LARGEST = 40;
const BIN_WIDTH = (2 * Math.asinh(2 * LARGEST)) / BINS;
const EDGES = Float64Array.from(
  { length: BINS + 1 },
  (_, edge) => Math.sinh((edge - BINS / 2) * BIN_WIDTH) / 2,
);
/** The share of each bin under Student's t with 5 degrees of freedom, which a short history leans on. */
const STUDENT = sharesOf(EDGES.map((edge) => studentCdf(edge, 5)));

/** The share of each tail beyond which a few residuals are all the evidence, and the prior's quantile there. */
const FAR_TAIL = { share: 0.05, prior: 2.015 };

const NOTHING_BELOW = doubles(new Float64Array(BINS + 1));

function sharesOf(cdf: Float64Array): Float64Array {
  return cdf.slice(1).map((below, bin) => below - cdf[bin]);
}

export function newHistogram(): Histogram {
  return { weights: NOTHING_BELOW.slice(1), unit: 1 };
}

export function copyHistogram({ weights, unit }: Histogram): Histogram {
  return { weights: weights.slice(), unit };
}

/** Where z lies, in bins from the lowest edge. */
function positionOf(z: number): number {
  return Math.asinh(2 * z) / BIN_WIDTH + BINS / 2;
}

/** Shares `weight` between the two bins whose centres are nearest z. */
export function addResidual({ weights, unit }: Histogram, z: number, weight: number): void {
  const position = Math.min(Math.max(positionOf(z) - 0.5, 0), BINS - 1);
  const bin = Math.min(Math.floor(position), BINS - 2);
  weights[bin] = Math.fround(weights[bin] + (weight / unit) * (bin + 1 - position));
  weights[bin + 1] = Math.fround(weights[bin + 1] + (weight / unit) * (position - bin));
}

export function decayHistogram(histogram: Histogram, factor: number): void {
  if ((histogram.unit *= factor) > 1 / 2) return;
  // The unit goes back to 1, so that the weights never overflow.
  const { weights, unit } = histogram;
  for (let bin = 0; bin < BINS; bin++) weights[bin] = Math.fround(weights[bin] * unit);
  histogram.unit = 1;
}

/** How a histogram is steadied before it is read. */
export interface Smoothing {
  /** The weight of the Student-t prior, in steps. */
  priorWeight: number;
  /** The share of each bin that is taken from its mirror image, since one tail says something about the other. */
  symmetry: number;
}

/** The means of a change and of its square. */
export interface ChangeMoments {
  mean: number;
  meanSquare: number;
}

/** A smoothed histogram as a distribution that is uniform within each bin. */
export class Distribution {
  /** The weight below each edge. */
  readonly #below: number[];
  readonly #total: number;

  constructor({ weights, unit }: Histogram, { priorWeight, symmetry }: Smoothing) {
    const below = (this.#below = NOTHING_BELOW.slice());
    const own = (1 - symmetry) * unit;
    const mirrored = symmetry * unit;
    let total = 0;
    for (let bin = 0; bin < BINS; bin++) {
      total += own * weights[bin] + mirrored * weights[BINS - 1 - bin] + priorWeight * STUDENT[bin];
      below[bin + 1] = total;
    }
    this.#total = total;
  }

  /** P(Z ≤ z). It never reaches 0 or 1: a z beyond the bins counts as the centre of the outermost. */
  cdf(z: number): number {
    const inside = Math.min(Math.max(z, (EDGES[0] + EDGES[1]) / 2), (EDGES[BINS - 1] + EDGES[BINS]) / 2);
    const bin = Math.floor(positionOf(inside));
    const share = (inside - EDGES[bin]) / (EDGES[bin + 1] - EDGES[bin]);
    return (this.#below[bin] + share * (this.#below[bin + 1] - this.#below[bin])) / this.#total;
  }

  /**
   * The chance of a residual at least as far out as z, on its side. Counting alone never puts it below the share of
   * one past outlier, however far out z is. So it is bounded by a Pareto tail from the 5% quantile, which outliers
   * hardly move, with index 2: the limit of a finite variance.
   */
  tailProbability(z: number): number {
    const below = this.cdf(z);
    const { share, prior } = FAR_TAIL;
    // Where most quotes are unchanged, the quantile is near zero and says nothing of the tail.
    const start = Math.max(z < 0 ? -this.quantile(share) : this.quantile(1 - share), prior);
    return Math.min(below, 1 - below, Math.abs(z) > start ? share * (start / z) ** 2 : 1);
  }

  quantile(probability: number): number {
    const weight = probability * this.#total;
    return this.#within(this.#binOf(weight), weight);
  }

  /**
   * z, held within the width of the 1–99% range of the median. For outcomes that overlap: one wild move is in many of
   * them, and would fill a tail for years.
   */
  winsorise(z: number): number {
    const median = this.quantile(0.5);
    const width = this.quantile(0.99) - this.quantile(0.01);
    return Math.min(Math.max(z, median - width), median + width);
  }

  /**
   * The moments between two quantiles of Z times `down` if it is negative, and else `up`, by the midpoint rule. The
   * most extreme step at each end is winsorised, so that one wild residual does not rule them while it is remembered.
   */
  moments({ down, up }: { down: number; up: number }, from = 0, to = 1): ChangeMoments {
    const below = this.#below;
    const total = this.#total;
    const edge = Math.min(1 / total, (to - from) / 2);
    const start = Math.max(from, edge) * total;
    const end = Math.min(to, 1 - edge) * total;
    const first = this.#binOf(start);
    const last = this.#binOf(end);
    let sum = 0;
    let squares = 0;
    // The bins from `first` to `last`, between the winsorised weight at either end.
    for (let bin = first - 1, low = from * total; bin <= last + 1; bin++) {
      const high = bin < first ? start : bin < last ? below[bin + 1] : bin === last ? end : to * total;
      const z =
        bin > first && bin < last
          ? (EDGES[bin] + EDGES[bin + 1]) / 2
          : this.#within(
              Math.min(Math.max(bin, first), last),
              Math.min(Math.max((low + high) / 2, start), end),
            );
      const change = z * (z < 0 ? down : up);
      sum += (high - low) * change;
      squares += (high - low) * change * change;
      low = high;
    }
    const weight = (to - from) * total;
    return { mean: sum / weight, meanSquare: squares / weight };
  }

  /** The bin of the z that has `weight` below it, by bisection. */
  #binOf(weight: number): number {
    let low = 0;
    for (let high = BINS - 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.#below[middle + 1] < weight) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The z in `bin` that has `weight` below it. */
  #within(bin: number, weight: number): number {
    const share = (weight - this.#below[bin]) / (this.#below[bin + 1] - this.#below[bin]);
    return EDGES[bin] + share * (EDGES[bin + 1] - EDGES[bin]);
  }
}
