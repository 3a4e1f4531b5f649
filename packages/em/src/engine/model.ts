import { checkBatch, type Failure } from '@driftline/core';
import { standardErrors, zeros } from '@driftline/numerics';

/** Rows by column, each of weight 1 unless `weights` says otherwise. */
export interface EmData {
  columns: Float64Array[];
  weights?: Float64Array;
}

/** What the engine tells a model besides its parameters. */
export interface Run {
  /** The parameters that the run started from. Sums centred on them keep their digits far from zero. */
  anchor: number[];
  /** The number of the block of rows at hand; 0 in a batch fit. */
  block: number;
}

/**
 * An E-step and an M-step that meet in a vector of sufficient statistics. The statistics must add over rows, so that
 * one model serves the batch, incremental and stepwise modes. Where there is no answer, a step returns a `Failure`.
 */
export interface EmModel {
  /** The parameters' names, in order. */
  names: string[];
  /** The names of a row's numbers, in order. */
  fields: string[];
  /** How many sufficient statistics there are. */
  statistics: number;
  /** One or more guesses. The one that leads to the highest likelihood is kept. */
  starts(sample: EmData): number[][] | Failure;
  /**
   * Adds the rows' expected statistics to `sums`, and returns their observed log-likelihood: NaN if `params` are
   * impossible, or null if it cannot be computed, in which case steps are neither checked nor accelerated.
   */
  expect(params: number[], sample: EmData, sums: number[], run: Run): number | null;
  maximise(sums: number[], run: Run): number[] | Failure;
  /** The complete-data score. At expected sums it is the observed score, which gives standard errors. */
  score?(params: number[], sums: number[], run: Run): number[];
  /** Why a row cannot be used, if it cannot. */
  refuse?(columns: Float64Array[], row: number): string | undefined;
}

export interface EmFit {
  names: string[];
  /** Null if there is no answer; `note` then says why. */
  params: number[] | null;
  /** Null if the model has no score, or if the likelihood is flat. */
  standardErrors: number[] | null;
  covariance: number[][] | null;
  note: string | null;
}

/** Parameters with their E-step. */
export interface Iterate {
  params: number[];
  sums: number[];
  logLikelihood: number | null;
}

export function expected(model: EmModel, params: number[], data: EmData, run: Run): Iterate {
  const sums = zeros(model.statistics);
  return { params, sums, logLikelihood: model.expect(params, data, sums, run) };
}

export const FLAT = 'The likelihood is flat along some parameter, so there are no standard errors.';

export function notConverged(iterations: number): string {
  return `The fit had not converged after ${iterations} iterations.`;
}

export function fitOf(model: EmModel, params: number[], covariance: number[][] | null): EmFit {
  const note = model.score && !covariance ? FLAT : null;
  const errors = covariance && standardErrors(covariance);
  return { names: model.names, params, standardErrors: errors, covariance, note };
}

export function noFit({ names }: EmModel, { message }: Failure): EmFit {
  return { names, params: null, standardErrors: null, covariance: null, note: message };
}

/** Throws a RangeError that names the first row which the model cannot use. */
export function checkData(model: EmModel, { columns, weights }: EmData): void {
  if (columns.length !== model.fields.length) {
    throw new RangeError(`a row is (${model.fields.join(', ')}), but ${columns.length} columns were given`);
  }
  checkBatch(columns, weights);
  for (let row = 0; model.refuse && row < columns[0].length; row++) {
    const reason = model.refuse(columns, row);
    if (reason) throw new RangeError(`${reason} at row ${row}`);
  }
}

/** Σw·term(row): by default, the rows' weight. */
export function weightedSum({ columns, weights }: EmData, term: (row: number) => number = () => 1): number {
  let sum = 0;
  for (let row = 0; row < columns[0].length; row++) sum += (weights ? weights[row] : 1) * term(row);
  return sum;
}

export function checkCount(name: string, value: number, least = 1): void {
  if (Number.isInteger(value) && value >= least) return;
  throw new RangeError(`${name} must be a whole number from ${least} up, not ${value}`);
}
