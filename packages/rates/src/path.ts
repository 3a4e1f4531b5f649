import { temporaryZeros } from './slab.ts';

/** A run of one symbol's observations, by column. */
export interface Path {
  /** Epoch milliseconds. */
  time: Float64Array;
  rate: Float64Array;
  /**
   * How many whole steps lead up to each observation without a gap; 0 for the first after a gap or closure.
   * The k-step move `rate[i] − rate[i − k]` exists when `k ≤ run[i]` and `k ≤ i`.
   */
  run: Float64Array;
  /** Present under exponential forgetting. A move weighs what the observation that ends it does. */
  weight?: Float64Array;
  /** NaN where a covariate is missing. Empty unless the covariates section is on. */
  covariates: Record<string, Float64Array>;
  /** Of a basket: its members' rates, as in `Step`. */
  members?: Float64Array[];
}

/** Moves with the levels that they start from, ready for an estimator's `updateBatch`. */
export interface Moves {
  columns: [levels: Float64Array, moves: Float64Array];
  weights?: Float64Array;
}

/** The `steps`-step moves that end at position `from` or later and span no gap. They overlap if `steps` > 1. */
export function movesOf({ rate, run, weight }: Path, from = 0, steps = 1): Moves {
  const first = Math.max(from, steps);
  let count = 0;
  for (let end = first; end < run.length; end++) if (run[end] >= steps) count++;
  const levels = temporaryZeros(count);
  const moves = temporaryZeros(count);
  const weights = weight && temporaryZeros(count);
  for (let end = first, move = 0; move < count; end++) {
    if (run[end] < steps) continue;
    levels[move] = rate[end - steps];
    moves[move] = rate[end] - rate[end - steps];
    if (weights) weights[move] = weight[end];
    move++;
  }
  return { columns: [levels, moves], weights };
}
