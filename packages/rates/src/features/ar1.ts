import { checkBatch, meanOf, type MergeableEstimator } from '@driftline/core';
import { effectiveCount } from '@driftline/numerics';
import {
  addMoves,
  emptySums,
  type LeastSquares,
  leastSquares,
  meanMoveOf,
  shifted,
} from './least-squares.ts';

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
  #sums = emptySums();

  update(level: number, move: number): void {
    if (!Number.isFinite(level) || !Number.isFinite(move)) {
      throw new RangeError(`the row ${level}, ${move} is not finite`);
    }
    if (this.#sums[0] === 0) this.#firstLevel = this.#origin = level;
    addMoves(this.#sums, level - this.#origin, 1, move, move * move);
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
      const move = weight * moves[row];
      addMoves(sums, levels[row] - origin, weight, move, move * moves[row]);
      squaredWeight += weight * weight;
    }
    batch.#firstLevel = levels[0];
    batch.#origin = origin;
    batch.#squaredWeight = squaredWeight;
    this.merge(batch);
  }

  merge(later: Ar1): void {
    const [own, added] = [this.#sums[0], later.#sums[0]];
    if (added === 0) return;
    if (own === 0) {
      this.#firstLevel = later.#firstLevel;
      this.#origin = later.#origin;
    }
    this.#centreOn(this.#mean() + (later.#mean() - this.#mean()) * (added / (own + added)));
    const sums = shifted(later.#sums, this.#origin - later.#origin);
    for (let index = 0; index < sums.length; index++) this.#sums[index] += sums[index];
    this.#squaredWeight += later.#squaredWeight;
  }

  decay(factor: number): void {
    // The origin follows the data, or it would be left behind with the rows that are forgotten.
    this.#centreOn(this.#mean());
    for (let index = 0; index < this.#sums.length; index++) this.#sums[index] *= factor;
    this.#squaredWeight *= factor * factor;
  }

  read(): Ar1Reading | null {
    if (!(this.#squaredWeight > 0)) return null;
    const weight = this.#sums[0];
    const count = effectiveCount({ weight, squaredWeight: this.#squaredWeight });
    const line = leastSquares(this.#sums, { origin: this.#origin, rowWeight: this.#squaredWeight / weight });
    return {
      weight,
      effectiveCount: count,
      firstLevel: this.#firstLevel,
      meanLevel: this.#mean(),
      levelVariance: line?.levelVariance ?? 0,
      meanMove: meanMoveOf(this.#sums),
      fit: line && fitOf(line, count),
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

function fitOf(
  { centre, intercept, slope, covariance, residualVariance }: LeastSquares,
  count: number,
): Ar1Fit {
  return {
    slope,
    slopeError: count > 2 ? Math.sqrt((covariance[1][1] * count) / (count - 2)) : null,
    alpha: slope === 0 ? null : centre - intercept / slope,
    residualVariance,
  };
}
