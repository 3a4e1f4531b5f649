import { type Failure, isFailure } from '@driftline/core';
import { checkOptions } from '@driftline/kernel';
import { fitLine } from '../features/least-squares.ts';
import { lagProducts } from './conditions.ts';
import { type Matched, matchedTo } from './density-matching.ts';
import { fglsLine } from './fgls.ts';
import type { BinnedMoves, Curve } from './figures.ts';
import { type Conditions, kernelGmmDrift, type KernelGmmFit } from './kernel-gmm.ts';
import { linearDrift, type LinearDrift } from './line.ts';
import { MovesEstimator, type MovesOptions } from './moves-estimator.ts';
import type { LaggedColumns } from './rows.ts';
import { stantonDrift, stantonVol } from './stanton.ts';
import { validateBlend } from './validate-blend.ts';

type MoveRow = [level: number, move: number];
type StantonRow = [level: number, ...moves: number[]];
type LaggedRow = [level: number, move: number, earlier: number];

/**
 * Aït-Sahalia's feasible GLS for the drift β(α − r): least squares, then again with each move weighed by the inverse
 * of a kernel estimate of its variance. Reads null if successive levels are not positively correlated.
 */
export class FglsDrift extends MovesEstimator<MoveRow, LinearDrift & { drift: Curve }> {
  constructor(options: Omit<MovesOptions, 'weighting' | 'edges'> = {}) {
    super(options);
  }

  protected fit(moves: BinnedMoves): (LinearDrift & { drift: Curve }) | null {
    const { fit, drift } = linearDrift(fglsLine(moves), moves);
    return isFailure(fit) ? null : { ...fit, drift };
  }
}

export interface StantonOptions extends Omit<MovesOptions, 'edges'> {
  /** 1 (the default), 2 or 3. The error from the step's length is of this order in Δ; the noise grows with it. */
  order?: number;
}

/**
 * Stanton's kernel estimates of drift and vol. A row is a level and the moves from it over 1 step, 2 steps and so on
 * up to the order, as `moveColumns` gives them. Vol is null where the variance comes out negative.
 */
export class Stanton extends MovesEstimator<StantonRow, { drift: Curve; vol: Curve }> {
  constructor(options: StantonOptions = {}) {
    const { order = 1 } = options;
    checkOptions(options, { order: [[1, 2, 3].includes(order), '1, 2 or 3'] });
    super(options, order);
  }

  protected fit(moves: BinnedMoves): { drift: Curve; vol: Curve } {
    return { drift: stantonDrift(moves).drift, vol: stantonVol(moves) };
  }
}

export interface DensityMatchingOptions extends Omit<MovesOptions, 'weighting'> {
  /** The drift to match: fitted by `ols` (the default) or `fgls`, or known, per year. */
  drift?: 'ols' | 'fgls' | ((level: number) => number);
}

/** Aït-Sahalia's σ²(y) = (2/π̂(y))·∫^y μ̂π̂. With `edges`, π̂ uses the boundary kernel near them. */
export class DensityMatching extends MovesEstimator<MoveRow, Matched> {
  readonly #drift: Required<DensityMatchingOptions>['drift'];

  constructor(options: DensityMatchingOptions = {}) {
    super(options);
    const { drift = 'ols' } = options;
    checkOptions(options, {
      drift: [drift === 'ols' || drift === 'fgls' || typeof drift === 'function', 'ols, fgls or a function'],
    });
    this.#drift = drift;
  }

  protected fit(moves: BinnedMoves): Matched | null {
    const drift = this.#drift;
    if (typeof drift === 'function') return matchedTo((level) => ({ value: drift(level), se: 0 }), moves);
    const { fit, curve } = linearDrift(drift === 'ols' ? fitLine(moves.channels[0]) : fglsLine(moves), moves);
    return isFailure(fit) ? null : matchedTo(curve, moves);
  }
}

export interface KernelGmmOptions extends MovesOptions {
  /** a, from 0 (Stanton's drift) to 1 (the default). `KernelGmm.chooseBlend` finds one by forward validation. */
  blend?: number;
  /** How many levels get a kernel-weighted condition. Default 10; 0 is plain GMM on C1 and C2. */
  levels?: number;
  /** τ ≥ 3, the steps between the two moves of a row. Default 3. */
  lag?: number;
}

export interface KernelGmmValues extends Matched {
  /** The linear drift with Hansen's test, or why there is none. The curves are then null, unless the blend is 0. */
  fit: KernelGmmFit | Failure;
  drift: Curve;
}

/**
 * Chen, Hung and Shiau's kernel-weighted GMM drift, and the vol that matches it to the density. A row is a level, the
 * move from it and the move `lag` steps before (0 if none), as `laggedColumns` gives them.
 */
export class KernelGmm extends MovesEstimator<LaggedRow, KernelGmmValues> {
  readonly #conditions: Conditions & { blend: number };

  constructor(options: KernelGmmOptions = {}) {
    super(options, 4);
    const { blend = 1, levels = 10, lag = 3 } = options;
    checkOptions(options, {
      blend: [blend >= 0 && blend <= 1, 'from 0 to 1'],
      levels: [Number.isInteger(levels) && levels >= 0, 'a count'],
      lag: [Number.isInteger(lag) && lag >= 3, 'at least 3 whole steps'],
    });
    this.#conditions = { blend, levels, lag };
  }

  /** The blend that forward validation picks on some rows, oldest first, under this estimator's other options. */
  static chooseBlend(columns: LaggedColumns, options: Omit<KernelGmmOptions, 'blend'> = {}): number {
    const estimator = new KernelGmm(options);
    estimator.updateBatch(columns);
    const binned = estimator.settle(estimator.lattices.map((lattice) => lattice.read()));
    return binned ? validateBlend(columns, { ...binned, ...estimator.method }, estimator.#conditions) : 1;
  }

  protected override channelsOf([moves, earlier]: Float64Array[]): Float64Array[] {
    return earlier ? [moves, ...lagProducts(moves, earlier)] : [];
  }

  protected fit(moves: BinnedMoves): KernelGmmValues {
    const { fit, drift, curve } = kernelGmmDrift(moves, this.#conditions);
    return { fit, drift, ...matchedTo(curve, moves) };
  }
}
