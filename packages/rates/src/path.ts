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
  const most = rate.length - from;
  const store = new Float64Array((weight ? 3 : 2) * most);
  let size = 0;
  for (let end = Math.max(from, steps); end < rate.length; end++) {
    if (run[end] < steps) continue;
    store[size] = rate[end - steps];
    store[most + size] = rate[end] - rate[end - steps];
    if (weight) store[2 * most + size] = weight[end];
    size++;
  }
  const column = (index: number): Float64Array => store.subarray(index * most, index * most + size);
  return { columns: [column(0), column(1)], weights: weight && column(2) };
}
