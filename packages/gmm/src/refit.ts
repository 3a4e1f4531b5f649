import type { Columns, MergeableEstimator } from '@driftline/core';
import { checkRow, rowsOf } from './rows.ts';

export interface RefitSnapshot {
  version: 1;
  rows: number[][];
  weights: number[];
}

/**
 * A batch fit as an estimator, for methods that need single rows, such as empirical likelihood. It keeps the `latest`
 * rows and refits them at each read: `new Refit((rows, weights) => fitGee(rows, { moments, start, weights }))`.
 */
export class Refit<Row extends number[], Reading> implements MergeableEstimator<Row, Reading, RefitSnapshot> {
  readonly #fit: (rows: Row[], weights: number[]) => Reading;
  readonly #latest: number;
  #rows: number[][] = [];
  #weights: number[] = [];

  constructor(fit: (rows: Row[], weights: number[]) => Reading, { latest = 10_000 } = {}) {
    if (!(latest >= 1)) throw new RangeError(`latest is ${latest}`);
    this.#fit = fit;
    this.#latest = latest;
  }

  update(...row: Row): void {
    checkRow(row);
    this.#append([row], [1]);
  }

  updateBatch(columns: Columns<Row>, given?: Float64Array): void {
    const { rows, weights } = rowsOf(columns, given);
    this.#append(rows, weights);
  }

  merge(later: Refit<Row, Reading>): void {
    this.#append(later.#rows, later.#weights);
  }

  decay(factor: number): void {
    this.#weights = this.#weights.map((weight) => weight * factor);
  }

  read(): Reading {
    return this.#fit(this.#rows.slice(-this.#latest) as Row[], this.#weights.slice(-this.#latest));
  }

  snapshot(): RefitSnapshot {
    return {
      version: 1,
      rows: structuredClone(this.#rows.slice(-this.#latest)),
      weights: this.#weights.slice(-this.#latest),
    };
  }

  restore({ rows, weights }: RefitSnapshot): void {
    this.#rows = structuredClone(rows);
    this.#weights = [...weights];
  }

  #append(rows: number[][], weights: number[]): void {
    rows.forEach((row, index) => {
      this.#rows.push(row);
      this.#weights.push(weights[index]);
    });
    // Trimming now and then, not at every row, keeps an update O(1).
    if (this.#rows.length < 2 * this.#latest) return;
    this.#rows = this.#rows.slice(-this.#latest);
    this.#weights = this.#weights.slice(-this.#latest);
  }
}
