import { DEFAULT_PROBABILITIES } from '../record/forecast-levels.ts';

const EVERY_PLACE = [...DEFAULT_PROBABILITIES.keys()];
const OUTER_PLACES = [...EVERY_PLACE.slice(0, 2), ...EVERY_PLACE.slice(-2)];

/**
 * The quantile (pinball) loss: p × (outcome − quantile) above the quantile, (1 − p) × (quantile − outcome) below it.
 * The true p-quantile has the least expected loss. In the outcome's unit.
 */
export function pinballLoss(probability: number, quantile: number, outcome: number): number {
  return (outcome - quantile) * (outcome < quantile ? probability - 1 : probability);
}

/** The mean pinball loss of a forecast's quantiles, one for each of `DEFAULT_PROBABILITIES`. */
export function quantileLoss(quantiles: readonly number[], outcome: number): number {
  return meanLoss(EVERY_PLACE, quantiles, outcome);
}

/** As `quantileLoss`, of the two outermost quantiles on each side alone. */
export function tailLoss(quantiles: readonly number[], outcome: number): number {
  return meanLoss(OUTER_PLACES, quantiles, outcome);
}

function meanLoss(places: number[], quantiles: readonly number[], outcome: number): number {
  let sum = 0;
  for (const place of places) sum += pinballLoss(DEFAULT_PROBABILITIES[place], quantiles[place], outcome);
  return sum / places.length;
}
