/**
 * The quantile (pinball) loss: p × (outcome − quantile) above the quantile, (1 − p) × (quantile − outcome) below it.
 * The true p-quantile has the least expected loss. In the outcome's unit.
 */
export function pinballLoss(probability: number, quantile: number, outcome: number): number {
  return (outcome - quantile) * (outcome < quantile ? probability - 1 : probability);
}
