/** The probabilities whose quantiles a forecast gives unless others are asked for. */
export const DEFAULT_PROBABILITIES: readonly number[] = [
  0.01, 0.025, 0.05, 0.25, 0.5, 0.75, 0.95, 0.975, 0.99,
];
/** Basel's level for expected shortfall, and its level for value at risk. */
export const SHORTFALL_PROBABILITIES = [0.975, 0.99];
/** Basel's horizons, in steps. */
export const DEFAULT_HORIZONS = [1, 10];
