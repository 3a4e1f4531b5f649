import type { Columns, Estimator } from '@driftline/core';
import { allFinite, type Grid, identity, plus, scaled, type Vector } from '@driftline/numerics';
import { fitGmm, type MomentModel } from './batch.ts';
import { sizesOf, slopesOf } from './differences.ts';
import { type FitFailure, noFit } from './failure.ts';
import { FeatureSums, type FeatureSumsSnapshot } from './feature-sums.ts';
import { linearConditions } from './linear-gmm.ts';
import { checkRow, rowsOf } from './rows.ts';
import { type GmmFit, type GmmOptions, solveGmm } from './solve.ts';

export interface OnePassGmmOptions<Row extends number[]> extends MomentModel<Row>, GmmOptions {
  /** Newey-West lags. Default 0. */
  lags?: number;
  /** Rows linearised about one estimate. The first batch is fitted exactly, and must tell θ roughly. Default 256. */
  batchSize?: number;
}

export interface OnePassGmmSnapshot {
  version: 1;
  sums: FeatureSumsSnapshot;
  /** The first estimate and the latest; null until a batch has been fitted. */
  estimates: { first: Vector; latest: Vector } | null;
  /** Rows not yet linearised, and how many make a batch. */
  rows: number[][];
  weights: number[];
  due: number;
}

/**
 * Recursive GMM for any moment function, in one pass. It is approximate: each batch is replaced by its tangent
 * ψ(θ̂) + ∇ψ(θ̂)(θ − θ̂) at the estimate of its day, which is linear in features, and then dropped. The gap to a batch fit
 * shrinks like (log n)/n, faster than the standard error does. Moments that are linear in θ lose nothing.
 */
export class OnePassGmm<Row extends number[]> implements Estimator<
  Row,
  GmmFit | FitFailure,
  OnePassGmmSnapshot
> {
  readonly #options: OnePassGmmOptions<Row> & { batchSize: number; sizes: Vector };
  #sums: FeatureSums;
  #state: Omit<OnePassGmmSnapshot, 'sums' | 'version'>;

  constructor(options: OnePassGmmOptions<Row>) {
    const { batchSize = 256, sizes = sizesOf(options.start) } = options;
    if (!(Number.isInteger(batchSize) && batchSize > 0)) throw new RangeError(`batchSize is ${batchSize}`);
    this.#options = { ...options, batchSize, sizes };
    this.#sums = new FeatureSums(options.lags);
    this.#state = { estimates: null, rows: [], weights: [], due: batchSize };
  }

  update(...row: Row): void {
    checkRow(row);
    this.#checkMoments(row, 0);
    this.#take(row, 1);
  }

  updateBatch(columns: Columns<Row>, given?: Float64Array): void {
    const { rows, weights } = rowsOf(columns, given);
    rows.forEach((row, index) => this.#checkMoments(row as Row, index));
    rows.forEach((row, index) => this.#take(row, weights[index]));
  }

  read(): GmmFit | FitFailure {
    const { estimates, rows, weights } = this.#state;
    if (!estimates) return fitGmm(rows as Row[], { ...this.#options, weights });
    const sums = this.#withTangents(estimates);
    return sums ? this.#solve(sums, estimates) : noFit('not-finite');
  }

  snapshot(): OnePassGmmSnapshot {
    return { version: 1, sums: this.#sums.snapshot(), ...structuredClone(this.#state) };
  }

  restore({ sums, estimates, rows, weights, due }: OnePassGmmSnapshot): void {
    this.#sums.restore(sums);
    this.#state = structuredClone({ estimates, rows, weights, due });
  }

  /** One such row would spoil the sums for good. */
  #checkMoments(row: Row, index: number): void {
    const { moments, start } = this.#options;
    if (!allFinite([moments(row, start)])) throw new RangeError(`the moments are not finite at row ${index}`);
  }

  #take(row: number[], weight: number): void {
    const state = this.#state;
    state.rows.push(row);
    state.weights.push(weight);
    if (state.rows.length < state.due) return;

    // The tangents are taken at an estimate that has seen the batch.
    const fit = this.read();
    const estimates = fit.ok
      ? { first: state.estimates?.first ?? fit.params, latest: fit.params }
      : state.estimates;
    const sums = estimates && this.#withTangents(estimates);
    if (!sums) {
      // There is nowhere to take tangents yet. Doubling keeps the cost of trying again constant for each row.
      state.due *= 2;
      return;
    }
    this.#sums = sums;
    this.#state = { estimates, rows: [], weights: [], due: this.#options.batchSize };
  }

  /** The sums with the waiting rows added, as features: each tangent's value at `first`, then its slopes. */
  #withTangents({ first, latest }: { first: Vector; latest: Vector }): FeatureSums | null {
    const { moments, sizes, lags } = this.#options;
    const sums = new FeatureSums(lags);
    sums.merge(this.#sums);
    for (const [index, row] of this.#state.rows.entries()) {
      const value = moments(row as Row, latest);
      const slopes = slopesOf((params) => moments(row as Row, params), latest, sizes, value);
      if (!allFinite(slopes)) return null;
      const atFirst = slopes.reduce(
        (sum: Vector, slope, param) => plus(sum, slope, first[param] - latest[param]),
        value,
      );
      sums.add(atFirst.concat(...slopes), this.#state.weights[index]);
    }
    return sums;
  }

  #solve(sums: FeatureSums, { first, latest }: { first: Vector; latest: Vector }): GmmFit | FitFailure {
    const selectors = identity(sums.width / (1 + first.length));
    const coefficients = (params: Vector): Grid => {
      const factors = [1, ...plus(params, first, -1)];
      return selectors.map((selector) => factors.flatMap((factor) => scaled(selector, factor)));
    };
    return solveGmm(linearConditions(sums, coefficients), latest, { ...this.#options, warm: true });
  }
}
