import { checkBatch, type MergeableEstimator } from '@driftline/core';
import { meanOf, shiftPowerSums } from '@driftline/core/power-sums';

/** The least-squares line `move = slope · (level − α)`. The autocorrelation ρ is `1 + slope`. */
export interface Ar1Fit {
  slope: number;
  /** White's standard error, with the small-sample factor n/(n − 2). Null up to two rows. */
  slopeError: number | null;
  /** α, the level at which the expected move is zero. Null when the line is flat. */
  alpha: number | null;
  /** The mean squared residual. */
  residualVariance: number;
}

export interface Ar1Reading {
  /** The sum of weights. */
  weight: number;
  /** Kish's (Σw)²/Σw²: the count, when weights are equal. */
  effectiveCount: number;
  firstLevel: number;
  meanLevel: number;
  /** The mean squared distance from `meanLevel`. */
  levelVariance: number;
  meanMove: number;
  /** Null when every move starts from one level. */
  fit: Ar1Fit | null;
}

export interface Ar1Snapshot {
  firstLevel: number;
  origin: number;
  squaredWeight: number;
  sums: number[];
}

// With x = level − origin and d = move, three runs of sums: Σw·xᵖ to p = 4, Σw·d·xᵖ to 3, and Σw·d²·xᵖ to 2.
const [X, DX, DDX, SIZE] = [0, 5, 9, 12];

/** A variance below this share of the mean square it was taken from is rounding error. */
const ROUNDING = 1e-12;

/**
 * Regression of each move on the level that it starts from, with errors that allow vol to depend on the level.
 * Sums are centred on the data, so a large offset costs no digits. O(1) a row; `update` allocates nothing.
 */
export class Ar1 implements MergeableEstimator<
  [level: number, move: number],
  Ar1Reading | null,
  Ar1Snapshot
> {
  #firstLevel = 0;
  #origin = 0;
  #squaredWeight = 0;
  #sums: number[] = new Array<number>(SIZE).fill(0);

  update(level: number, move: number): void {
    if (!Number.isFinite(level) || !Number.isFinite(move)) {
      throw new RangeError(`the row ${level}, ${move} is not finite`);
    }
    if (this.#sums[X] === 0) this.#firstLevel = this.#origin = level;
    addRow(this.#sums, level - this.#origin, move, 1);
    this.#squaredWeight++;
  }

  updateBatch([levels, moves]: [Float64Array, Float64Array], weights?: Float64Array): void {
    checkBatch([levels, moves], weights);
    if (levels.length === 0) return;
    const batch = new Ar1();
    const origin = levels[levels.length - 1];
    const sums = batch.#sums;
    let squaredWeight = 0;
    for (let row = 0; row < levels.length; row++) {
      const weight = weights ? weights[row] : 1;
      addRow(sums, levels[row] - origin, moves[row], weight);
      squaredWeight += weight * weight;
    }
    batch.#firstLevel = levels[0];
    batch.#origin = origin;
    batch.#squaredWeight = squaredWeight;
    this.merge(batch);
  }

  merge(later: Ar1): void {
    const [own, added] = [this.#sums[X], later.#sums[X]];
    if (added === 0) return;
    if (own === 0) {
      this.#firstLevel = later.#firstLevel;
      this.#origin = later.#origin;
    }
    this.#centreOn(this.#mean() + (later.#mean() - this.#mean()) * (added / (own + added)));
    const sums = shifted(later.#sums, this.#origin - later.#origin);
    for (let index = 0; index < SIZE; index++) this.#sums[index] += sums[index];
    this.#squaredWeight += later.#squaredWeight;
  }

  decay(factor: number): void {
    // The origin follows the data, or it would be left behind with the rows that are forgotten.
    this.#centreOn(this.#mean());
    for (let index = 0; index < SIZE; index++) this.#sums[index] *= factor;
    this.#squaredWeight *= factor * factor;
  }

  read(): Ar1Reading | null {
    if (!(this.#squaredWeight > 0)) return null;
    const weight = this.#sums[X];
    const effectiveCount = (weight * weight) / this.#squaredWeight;
    const means = shifted(this.#sums, this.#sums[X + 1] / weight).map((sum) => sum / weight);
    const meanLevel = this.#mean();
    const varies = means[X + 2] > (ROUNDING * this.#sums[X + 2]) / weight;
    return {
      weight,
      effectiveCount,
      firstLevel: this.#firstLevel,
      meanLevel,
      levelVariance: varies ? means[X + 2] : 0,
      meanMove: means[DX],
      fit: varies ? fitLine(means, meanLevel, effectiveCount) : null,
    };
  }

  snapshot(): Ar1Snapshot {
    return {
      firstLevel: this.#firstLevel,
      origin: this.#origin,
      squaredWeight: this.#squaredWeight,
      sums: [...this.#sums],
    };
  }

  restore(snapshot: Ar1Snapshot): void {
    this.#firstLevel = snapshot.firstLevel;
    this.#origin = snapshot.origin;
    this.#squaredWeight = snapshot.squaredWeight;
    this.#sums = [...snapshot.sums];
  }

  #mean(): number {
    return meanOf(this.#origin, this.#sums);
  }

  #centreOn(origin: number): void {
    this.#sums = shifted(this.#sums, origin - this.#origin);
    this.#origin = origin;
  }
}

/** The hot loop's body. */
function addRow(sums: number[], x: number, move: number, weight: number): void {
  let term = weight;
  sums[0] += term;
  sums[1] += term *= x;
  sums[2] += term *= x;
  sums[3] += term *= x;
  sums[4] += term * x;
  sums[5] += term = weight * move;
  sums[6] += term *= x;
  sums[7] += term *= x;
  sums[8] += term * x;
  sums[9] += term = weight * move * move;
  sums[10] += term *= x;
  sums[11] += term * x;
}

/** The same sums with x − `by` in place of x. */
function shifted(sums: number[], by: number): number[] {
  const result = [...sums];
  shiftPowerSums(result, by, X, DX);
  shiftPowerSums(result, by, DX, DDX);
  return shiftPowerSums(result, by, DDX, SIZE);
}

/** `means` are the sums over their weight, centred on the mean level. */
function fitLine(means: number[], meanLevel: number, count: number): Ar1Fit {
  const [, , xx, xxx, xxxx, d, dx, dxx, dxxx, dd, , ddxx] = means;
  const moveVariance = dd - d * d;
  if (moveVariance <= ROUNDING * dd) {
    return { slope: 0, slopeError: count > 2 ? 0 : null, alpha: null, residualVariance: 0 };
  }
  const slope = dx / xx;
  // The mean of x²e², with the residual e = move − d − slope·x multiplied out.
  const meat = ddxx - 2 * (d * dxx + slope * dxxx) + d * d * xx + slope * (2 * d * xxx + slope * xxxx);
  const flat = slope * dx <= ROUNDING ** 2 * dd;
  return {
    slope: flat ? 0 : slope,
    slopeError: count > 2 ? Math.sqrt(Math.max(meat, 0) / (count - 2)) / xx : null,
    alpha: flat ? null : meanLevel - d / slope,
    residualVariance: Math.max(moveVariance - slope * dx, 0),
  };
}
