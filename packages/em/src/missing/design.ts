import { checkBatch, Moments } from '@driftline/core';
import { checkCount } from '../engine/model.ts';
import type { Case, Family } from './regression.ts';
import { type StrataOptions, stratify, type Stratum } from './strata.ts';

/** A regression's columns. Whether a covariate is missing may depend on anything that is never missing. */
export interface IncompleteData {
  outcome: ArrayLike<number>;
  /** NaN or null where missing. */
  covariates: ArrayLike<number | null>[];
  /** Never missing, and no part of the regression: they only help to match rows. */
  auxiliary?: ArrayLike<number>[];
  weights?: ArrayLike<number>;
}

export interface IncompleteOptions extends StrataOptions {
  /** Default `linear`. A logistic outcome is 0 or 1. */
  family?: Family;
}

/** The data, checked, standardised and stratified. */
export interface Design {
  family: Family;
  /** Covariates are less their mean and over their sd, and NaN where missing. */
  cases: Case[];
  /** The positions in `x` of the covariates that are sometimes missing. */
  gaps: number[];
  /** The outcome, the covariates that are never missing and the auxiliary variables. */
  observed: Float64Array[];
  strata: Stratum[];
  /** The complete rows, stratum by stratum. */
  donors: number[];
  /** The matrix that takes coefficients back to the covariates' own units. */
  toUnits: number[][];
}

export function designOf(data: IncompleteData, { family = 'linear', ...options }: IncompleteOptions): Design {
  const outcome = Float64Array.from(data.outcome);
  const covariates = data.covariates.map((column) => Float64Array.from(column, (value) => value ?? NaN));
  const auxiliary = (data.auxiliary ?? []).map((column) => Float64Array.from(column));
  const weights = data.weights && Float64Array.from(data.weights);
  const filled = covariates.map((column) => column.map((value) => (Number.isNaN(value) ? 0 : value)));
  checkBatch([outcome, ...filled, ...auxiliary], weights);
  checkCount('donors', options.donors ?? 2, 2);
  if (!['linear', 'logistic'].includes(family)) throw new RangeError(`there is no family ${family}`);
  const odd = family === 'logistic' ? outcome.findIndex((value) => value !== 0 && value !== 1) : -1;
  if (odd >= 0) throw new RangeError(`a logistic outcome is 0 or 1, not ${outcome[odd]} at row ${odd}`);

  const scales = covariates.map(scaleOf);
  const cases: Case[] = [];
  const all: Stratum = { donors: [], incomplete: [] };
  outcome.forEach((y, row) => {
    const x = [1];
    scales.forEach(({ mean, sd }, index) => x.push((covariates[index][row] - mean) / sd));
    cases.push({ y, x, weight: weights ? weights[row] : 1 });
    if (cases[row].weight > 0) all[x.some(Number.isNaN) ? 'incomplete' : 'donors'].push(row);
  });
  const gaps = covariates.flatMap((column, index) => (column.some(Number.isNaN) ? [index + 1] : []));
  const observed = [outcome, ...covariates.filter((_, index) => !gaps.includes(index + 1)), ...auxiliary];
  const toUnits = [
    [1, ...scales.map(({ mean, sd }) => -mean / sd)],
    ...scales.map(({ sd }, index) => [0, ...scales.map((_, other) => (other === index ? 1 / sd : 0))]),
  ];
  const strata = stratify(all, observed, options);
  return { family, cases, gaps, observed, strata, donors: strata.flatMap(({ donors }) => donors), toUnits };
}

/** The mean and sd of the values present; an sd of 1 if they do not vary. */
export function scaleOf(column: Float64Array): { mean: number; sd: number } {
  const moments = new Moments();
  moments.updateBatch([column.filter((value) => !Number.isNaN(value))]);
  const reading = moments.read();
  return { mean: reading?.mean ?? 0, sd: Math.sqrt(reading?.variance ?? 0) || 1 };
}

export function weightOf(cases: Case[], rows: number[]): number {
  return rows.reduce((sum, row) => sum + cases[row].weight, 0);
}
