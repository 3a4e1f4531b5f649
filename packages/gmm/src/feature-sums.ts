import type { Summary } from '@driftline/core';
import { effectiveCount, scaled, type Vector, zeros } from '@driftline/numerics';

export interface FeatureSumsSnapshot {
  weight: number;
  squaredWeight: number;
  totals: number[];
  products: number[];
  /** The first and last `lags` rows, times √weight: all that a merge needs for the lags across its seam. */
  head: number[][];
  tail: number[][];
}

/**
 * Running sums of vectors φ that give their mean and their long-run second moment (Newey-West):
 * Σₜ Σₛ (1 − |t − s|/(lags + 1))₊ √(wₜwₛ) φₜφₛ′ / Σw. With no lags that is White's.
 * O(width² + lags · width) a row; merges are exact.
 */
export class FeatureSums implements Summary<FeatureSumsSnapshot> {
  readonly #lags: number;
  #sums: FeatureSumsSnapshot = { weight: 0, squaredWeight: 0, totals: [], products: [], head: [], tail: [] };

  constructor(lags = 0) {
    if (!(Number.isInteger(lags) && lags >= 0))
      throw new RangeError(`lags must be a whole number, not ${lags}`);
    this.#lags = lags;
  }

  /** The length of φ; 0 before the first row. */
  get width(): number {
    return this.#sums.totals.length;
  }

  /** Kish's effective number of rows. */
  get count(): number {
    return effectiveCount(this.#sums);
  }

  add(features: Vector, weight = 1): void {
    const sums = this.#sized(features.length);
    sums.weight += weight;
    sums.squaredWeight += weight * weight;
    for (let index = 0; index < features.length; index++) sums.totals[index] += weight * features[index];
    this.#addProducts(features, features, weight / 2);
    if (this.#lags === 0) return;
    const rooted = scaled(features, Math.sqrt(weight));
    this.#addLags(rooted, 0);
    this.#remember([rooted], [rooted]);
  }

  merge(later: FeatureSums): void {
    if (later.width === 0) return;
    const [sums, other] = [this.#sized(later.width), later.#sums];
    sums.weight += other.weight;
    sums.squaredWeight += other.squaredWeight;
    other.totals.forEach((value, index) => (sums.totals[index] += value));
    other.products.forEach((value, index) => (sums.products[index] += value));
    other.head.forEach((row, beyond) => this.#addLags(row, beyond));
    this.#remember(other.head, other.tail);
  }

  decay(factor: number): void {
    const { weight, squaredWeight, totals, products, head, tail } = this.#sums;
    const rooted = (row: number[]): number[] => scaled(row, Math.sqrt(factor));
    this.#sums = {
      weight: weight * factor,
      squaredWeight: squaredWeight * factor * factor,
      totals: scaled(totals, factor),
      products: scaled(products, factor),
      head: head.map(rooted),
      tail: tail.map(rooted),
    };
  }

  mean(): number[] {
    return this.#sums.totals.map((total) => total / this.#sums.weight);
  }

  secondMoment(): number[][] {
    const { totals, products, weight } = this.#sums;
    const at = (row: number, column: number): number => products[(row * (row + 1)) / 2 + column] / weight;
    return totals.map((_, row) =>
      totals.map((_, column) => at(Math.max(row, column), Math.min(row, column))),
    );
  }

  snapshot(): FeatureSumsSnapshot {
    return structuredClone(this.#sums);
  }

  restore(snapshot: FeatureSumsSnapshot): void {
    this.#sums = structuredClone(snapshot);
  }

  #sized(width: number): FeatureSumsSnapshot {
    if (this.width === 0) {
      this.#sums.totals = zeros(width);
      this.#sums.products = zeros((width * (width + 1)) / 2);
    }
    return this.#sums;
  }

  /** Adds factor · (ab′ + ba′) to the lower triangle. */
  #addProducts(a: Vector, b: Vector, factor: number): void {
    const { products } = this.#sums;
    for (let row = 0, at = 0; row < a.length; row++) {
      for (let column = 0; column <= row; column++)
        products[at++] += factor * (a[row] * b[column] + b[row] * a[column]);
    }
  }

  /** Pairs the tail with a row that comes after `beyond` others. */
  #addLags(rooted: Vector, beyond: number): void {
    const { tail } = this.#sums;
    const earlier = rooted.map(() => 0);
    for (let back = 1; back <= Math.min(tail.length, this.#lags - beyond); back++) {
      const taper = 1 - (back + beyond) / (this.#lags + 1);
      const row = tail[tail.length - back];
      for (let index = 0; index < row.length; index++) earlier[index] += taper * row[index];
    }
    this.#addProducts(rooted, earlier, 1);
  }

  #remember(first: number[][], last: number[][]): void {
    const { head, tail } = this.#sums;
    head.push(...first.slice(0, this.#lags - head.length));
    tail.push(...last);
    tail.splice(0, tail.length - this.#lags);
  }
}
