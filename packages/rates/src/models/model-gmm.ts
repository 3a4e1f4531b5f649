import { checkBatch, type MergeableEstimator } from '@driftline/core';
import { Lattice, type LatticeSnapshot } from '@driftline/kernel';
import { UsageError } from '@driftline/schema';
import { type ModelName, resolveModel, resolveParams } from './catalogue.ts';
import { type FitSettings, gmmMethods, type ModelFit, momentKinds } from './fit-sample.ts';
import { fitterOf } from './fitter.ts';
import type { ShortRateModel } from './model.ts';
import type { Observed } from './positive-nodes.ts';
import type { Refusal } from './refusal.ts';

export interface ModelGmmOptions extends FitSettings {
  /** One of the eleven by name, or your own from `defineModel`. */
  model: ModelName | ShortRateModel;
  /** Default 252. */
  stepsPerYear?: number;
}

/**
 * Streaming GMM for a short-rate model, on rows of a level and the move that follows it. An update is O(1). A read
 * solves afresh from the lattice, weight matrix included, at a cost that does not depend on the number of rows.
 */
export class ModelGmm implements MergeableEstimator<
  [level: number, move: number],
  ModelFit | Refusal,
  LatticeSnapshot
> {
  readonly #options: ModelGmmOptions;
  readonly #lattice = new Lattice();

  constructor(options: ModelGmmOptions) {
    checkOptions(options);
    this.#options = options;
  }

  update(level: number, move: number): void {
    this.#lattice.update(level, move);
  }

  updateBatch(columns: [levels: Float64Array, moves: Float64Array], weights?: Float64Array): void {
    this.#lattice.updateBatch(columns, weights);
  }

  merge(later: ModelGmm): void {
    this.#lattice.merge(later.#lattice);
  }

  decay(factor: number): void {
    this.#lattice.decay(factor);
  }

  read(): ModelFit | Refusal {
    return fitLattice(this.#lattice, this.#options);
  }

  snapshot(): LatticeSnapshot {
    return this.#lattice.snapshot();
  }

  restore(snapshot: LatticeSnapshot): void {
    this.#lattice.restore(snapshot);
  }
}

/** A model fitted to one array of evenly spaced rates. */
export function fitModel(given: ArrayLike<number>, options: ModelGmmOptions): ModelFit | Refusal {
  checkOptions(options);
  const rates = Float64Array.from(given);
  checkBatch([rates]);
  const levels = rates.subarray(0, -1);
  const lattice = new Lattice();
  lattice.updateBatch([levels, levels.map((level, index) => rates[index + 1] - level)]);
  return fitLattice(lattice, options, { min: rates.at(-1) ?? Infinity, count: rates.length, latest: rates });
}

function fitLattice(lattice: Lattice, options: ModelGmmOptions, observed?: Observed): ModelFit | Refusal {
  const fitter = fitterOf(lattice.read(), options.stepsPerYear ?? 252, options, observed);
  return 'ok' in fitter ? fitter : fitter(options.model);
}

function checkOptions({ model, start, stepsPerYear = 252, shift = 0, moments, gmm }: ModelGmmOptions): void {
  resolveParams(resolveModel(model), start);
  if (!(stepsPerYear > 0 && stepsPerYear < Infinity)) throw new UsageError(`stepsPerYear is ${stepsPerYear}`);
  if (!Number.isFinite(shift)) throw new UsageError(`the shift is ${shift}`);
  if (moments && !momentKinds.includes(moments))
    throw new UsageError(`moments must be ${momentKinds.join(' or ')}`);
  if (gmm && !gmmMethods.includes(gmm)) throw new UsageError(`gmm must be one of ${gmmMethods.join(', ')}`);
}
