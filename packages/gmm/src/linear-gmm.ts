import type { Columns, MergeableEstimator } from '@driftline/core';
import { type Grid, sandwich, times, type Vector } from '@driftline/numerics';
import type { MomentConditions } from './conditions.ts';
import { type FitFailure, noFit } from './failure.ts';
import { FeatureSums, type FeatureSumsSnapshot } from './feature-sums.ts';
import { type CarriedFit, RecursiveGmm } from './recursive-gmm.ts';
import { checkRow, rowsOf } from './rows.ts';
import type { GmmFit, GmmOptions } from './solve.ts';

/** Moments ψ = A(θ)·φ(row): fixed features of the data, combined in any way that depends on θ alone. */
export interface LinearGmmOptions<Row extends number[]> extends GmmOptions {
  /** φ. Include a 1 for constant terms, and subtract any large offset: products of features are summed as they are. */
  features: (row: Row) => Vector;
  /** A, with a row for each moment and a column for each feature. */
  coefficients: (params: Vector) => Grid;
  start: Vector;
  /** Newey-West lags. Default 0. */
  lags?: number;
}

export interface LinearGmmSnapshot extends CarriedFit {
  version: 1;
  sums: FeatureSumsSnapshot;
}

/** The conditions ψ = A(θ)·φ, from the sums of φ. */
export function linearConditions(
  sums: FeatureSums,
  coefficients: (params: Vector) => Grid,
): MomentConditions {
  const [mean, secondMoment] = [sums.mean(), sums.secondMoment()];
  return {
    count: sums.count,
    mean: (params) => times(coefficients(params), mean),
    covariance: (params) => sandwich(coefficients(params), secondMoment),
  };
}

/**
 * Recursive GMM that is exact: it equals a batch fit of the rows so far, weight matrix and HAC terms included, because
 * the sums of φφ′ and its lags give the moments' covariance at any θ. It keeps no rows, and fits in any window.
 */
export class LinearGmm<Row extends number[]> implements MergeableEstimator<
  Row,
  GmmFit | FitFailure,
  LinearGmmSnapshot
> {
  readonly #options: LinearGmmOptions<Row>;
  readonly #sums: FeatureSums;
  readonly #solver: RecursiveGmm;

  constructor(options: LinearGmmOptions<Row>) {
    this.#options = options;
    this.#sums = new FeatureSums(options.lags);
    this.#solver = new RecursiveGmm(options.start, options);
  }

  update(...row: Row): void {
    checkRow(row);
    this.#sums.add(this.#featuresOf(row, 0));
  }

  updateBatch(columns: Columns<Row>, given?: Float64Array): void {
    const { rows, weights } = rowsOf(columns, given);
    const features = rows.map((row, index) => this.#featuresOf(row as Row, index));
    features.forEach((each, index) => this.#sums.add(each, weights[index]));
  }

  merge(later: LinearGmm<Row>): void {
    this.#sums.merge(later.#sums);
  }

  decay(factor: number): void {
    this.#sums.decay(factor);
  }

  /** The rows so far as moment conditions, for nested tests. */
  conditions(): MomentConditions {
    return linearConditions(this.#sums, this.#options.coefficients);
  }

  /** Solves from the estimate of the last `refresh`, or failing that from `start`. */
  read(): GmmFit | FitFailure {
    return this.#tooFewRows() ?? this.#solver.read(this.conditions());
  }

  /** Reads, and keeps the estimate to start from. After a few more rows, the next solve takes two or three steps. */
  refresh(): GmmFit | FitFailure {
    return this.#tooFewRows() ?? this.#solver.refresh(this.conditions());
  }

  snapshot(): LinearGmmSnapshot {
    return { version: 1, sums: this.#sums.snapshot(), ...this.#solver.snapshot() };
  }

  restore({ sums, ...carried }: LinearGmmSnapshot): void {
    this.#sums.restore(sums);
    this.#solver.restore(carried);
  }

  #tooFewRows(): FitFailure | undefined {
    const coefficients = this.#options.coefficients(this.#options.start);
    if (this.#sums.count <= coefficients.length) return noFit('too-few-rows');
    const ragged = coefficients.find(({ length }) => length !== this.#sums.width);
    if (ragged)
      throw new RangeError(`a moment has ${ragged.length} coefficients for ${this.#sums.width} features`);
    return undefined;
  }

  #featuresOf(row: Row, index: number): Vector {
    const features = this.#options.features(row);
    if (!features.every(Number.isFinite)) throw new RangeError(`the features are not finite at row ${index}`);
    return features;
  }
}
