import type { Restorable } from '@driftline/core';
import type { Grid, Vector } from '@driftline/numerics';
import type { MomentConditions } from './conditions.ts';
import { sizesOf } from './differences.ts';
import type { FitFailure } from './failure.ts';
import { stepWith } from './gauss-newton.ts';
import { type GmmFit, type GmmOptions, solveGmm } from './solve.ts';

/** What one solve hands to the next: its parameters and its weight matrix. Null or absent, it is not known. */
export interface CarriedFit {
  latest?: Vector | null;
  latestWeight?: Grid | null;
}

export interface RecursiveOptions extends GmmOptions {
  /**
   * How far from `start`, in any parameter, the solution is known to be unique. Beyond it the conditions may have
   * several, and a solve starts afresh so that its answer does not depend on earlier ones. Default: no limit.
   */
  radius?: number;
}

/**
 * GMM on conditions that change a little between solves. It steps from the last parameters under the last weight
 * matrix, then renews both from the current conditions until they settle. If that fails, it starts afresh.
 */
export class RecursiveGmm implements Restorable<CarriedFit> {
  readonly #start: Vector;
  readonly #options: RecursiveOptions;
  readonly #resuming: GmmOptions & { sizes: Vector };
  #carried: CarriedFit = { latest: null, latestWeight: null };

  /** A fresh solve is `solveGmm(conditions, start, options)`. */
  constructor(start: Vector, options: RecursiveOptions = {}) {
    this.#start = start;
    // With `weight` already a key, the copies that each solve makes keep one shape, which is quicker.
    this.#options = { weight: undefined, ...options };
    this.#resuming = { weight: undefined, ...options, sizes: options.sizes ?? sizesOf(start), warm: true };
  }

  /** Solves, and changes nothing. `weight` takes the place of the option of that name. */
  read(conditions: MomentConditions, weight = this.#options.weight): GmmFit | FitFailure {
    return (
      this.#resume(conditions, weight) ?? solveGmm(conditions, this.#start, { ...this.#options, weight })
    );
  }

  /** Solves, and carries the result forward. */
  refresh(conditions: MomentConditions, weight?: Grid): GmmFit | FitFailure {
    const fit = this.read(conditions, weight);
    this.restore(fit.ok ? { latest: fit.params, latestWeight: fit.weight } : {});
    return fit;
  }

  snapshot(): CarriedFit {
    return { ...this.#carried };
  }

  restore({ latest = null, latestWeight = null }: CarriedFit): void {
    this.#carried = { latest, latestWeight };
  }

  #resume(conditions: MomentConditions, weight?: Grid): GmmFit | null {
    const { latest, latestWeight } = this.#carried;
    if (!latest || !this.#isNear(latest)) return null;
    const from = latestWeight ? stepWith(conditions, latest, latestWeight, this.#resuming.sizes) : latest;
    const fit = from && solveGmm(conditions, from, { ...this.#resuming, weight });
    if (!fit?.ok || !this.#isNear(fit.params)) return null;
    if (latestWeight) fit.iterations++;
    return fit;
  }

  #isNear(params: Vector): boolean {
    const { radius = Infinity } = this.#options;
    return (
      params.length === this.#start.length &&
      params.every((value, at) => Math.abs(value - this.#start[at]) < radius)
    );
  }
}
