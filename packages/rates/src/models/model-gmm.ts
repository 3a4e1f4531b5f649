import { type Failure, isFailure, type MergeableEstimator } from '@driftline/core';
import type { CarriedFit, RecursiveGmm } from '@driftline/gmm';
import { Lattice, type LatticeSnapshot } from '@driftline/kernel';
import { type Unit, UsageError } from '@driftline/schema';
import { type ModelName, resolveModel, resolveParams } from './catalogue.ts';
import type { ModelCode } from './model-code.ts';
import { modelData, type ModelData } from './model-data.ts';
import {
  type FitSettings,
  fitSummary,
  type Fitting,
  gmmMethods,
  type ModelFit,
  momentKinds,
  solverOf,
} from './model-fit.ts';
import type { Params, ShortRateModel } from './model.ts';
import { serialFiguresOf } from './drift-line.ts';
import { logScaleOf } from './coordinates.ts';
import { procedureOf } from './procedure.ts';

export interface ModelGmmOptions extends FitSettings {
  /** One of the eleven by name, or your own from `defineModel`. */
  model: ModelName | ShortRateModel;
  /** Default 252. */
  stepsPerYear?: number;
}

/** The lattice's fields, the first level, and the last refresh's solution. */
export type ModelGmmSnapshot = LatticeSnapshot & CarriedFit & { first?: number | null };

/**
 * Recursive GMM for a short-rate model, on rows of a level and the move that follows it. An update is O(1), and the
 * cost of a solve does not depend on the number of rows.
 */
export class ModelGmm implements MergeableEstimator<
  [level: number, move: number],
  ModelFit | Failure<ModelCode>,
  ModelGmmSnapshot
> {
  readonly #options: ModelGmmOptions;
  readonly #fitting: Fitting;
  readonly #lattice = new Lattice();
  readonly #solver: RecursiveGmm;
  #first: number | null = null;

  constructor(options: ModelGmmOptions) {
    checkOptions(options);
    this.#options = options;
    const model = resolveModel(options.model);
    this.#fitting = { model, settings: options, procedure: procedureOf(model, options) };
    this.#solver = solverOf(this.#fitting);
  }

  update(level: number, move: number): void {
    this.#lattice.update(level, move);
    this.#first ??= level;
  }

  updateBatch(columns: [levels: Float64Array, moves: Float64Array], weights?: Float64Array): void {
    this.#lattice.updateBatch(columns, weights);
    this.#first ??= columns[0].at(0) ?? null;
  }

  merge(later: ModelGmm): void {
    this.#lattice.merge(later.#lattice);
    this.#first ??= later.#first;
  }

  decay(factor: number): void {
    this.#lattice.decay(factor);
  }

  /** Solves from the parameters and weight matrix of the last `refresh`, or failing that afresh. */
  read(): ModelFit | Failure<ModelCode> {
    return this.#fit('read', this.#options.unit);
  }

  /**
   * Reads, and keeps the parameters and weight matrix for the next solve. Given `data`, it fits those moves in place
   * of its own, so that several models can share one window. A `unit` likewise stands in for the option.
   */
  refresh(data?: ModelData | Failure<ModelCode>, unit = this.#options.unit): ModelFit | Failure<ModelCode> {
    return this.#fit('refresh', unit, data);
  }

  snapshot(): ModelGmmSnapshot {
    return { first: this.#first, ...this.#lattice.snapshot(), ...this.#solver.snapshot() };
  }

  restore(snapshot: ModelGmmSnapshot): void {
    this.#lattice.restore(snapshot);
    this.#solver.restore(snapshot);
    this.#first = snapshot.first ?? null;
  }

  #fit(
    verb: 'read' | 'refresh',
    unit: Unit | undefined,
    data = modelData(this.#lattice.read(), this.#options, (summary) =>
      serialFiguresOf(summary, this.#first ?? summary.level),
    ),
  ): ModelFit | Failure<ModelCode> {
    const { model } = this.#options;
    const summary = isFailure(data) ? data : data(model);
    if (isFailure(summary)) return summary;
    return fitSummary(
      this.#fitting,
      summary,
      (conditions, weight) => this.#solver[verb](conditions, weight),
      unit,
    );
  }
}

function checkOptions({
  model,
  start,
  stepsPerYear = 252,
  shift = 0,
  moments,
  gmm,
  fix = {},
}: ModelGmmOptions): void {
  checkFixed(resolveModel(model), fix);
  resolveParams(resolveModel(model), start);
  if (!(stepsPerYear > 0 && stepsPerYear < Infinity)) throw new UsageError(`stepsPerYear is ${stepsPerYear}`);
  if (!Number.isFinite(shift)) throw new UsageError(`the shift is ${shift}`);
  if (moments && !momentKinds.includes(moments))
    throw new UsageError(`moments must be ${momentKinds.join(' or ')}`);
  if (gmm && !gmmMethods.includes(gmm)) throw new UsageError(`gmm must be one of ${gmmMethods.join(', ')}`);
}

/** Throws a UsageError unless each is a parameter of the model, at a value that it can take. */
export function checkFixed(model: ShortRateModel, fix: Params): void {
  resolveParams(model, fix);
  for (const name of [...logScaleOf(model), ...(model.fromLine ? ['beta'] : [])])
    if (fix[name] <= 0) throw new UsageError(`${name} can only be fixed above 0, not at ${fix[name]}`);
}
