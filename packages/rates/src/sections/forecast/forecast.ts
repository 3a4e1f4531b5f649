import type { Failure } from '@driftline/core';
import type { Estimate } from '../../record/estimate.ts';
import type { forecast } from './declaration.ts';
import type { Distribution } from './histogram.ts';
import { SHORTFALL_PROBABILITIES } from '../../record/forecast-levels.ts';

/** What the next steps may bring, in the rate's unit: an estimate's `forecast`. */
export type Forecast = NonNullable<Estimate['forecast']>;
/** The distribution of the change from the latest rate over some steps. */
export type HorizonForecast = Forecast['horizons'][number];
/** Why there is no forecast. */
export type NoForecast = Failure<keyof typeof forecast.notes>;

/** A change of `centre + scale × z`, with one scale for a negative residual z and another for a positive one. */
export interface LocationScale {
  centre: number;
  down: number;
  up: number;
}

export function standardise(change: number, { centre, down, up }: LocationScale): number {
  return (change - centre) / (change < centre ? down : up);
}

export function describeChange(
  { centre, down, up }: LocationScale,
  residuals: Distribution,
  probabilities: readonly number[],
): Omit<HorizonForecast, 'steps'> {
  const deviation = (z: number): number => z * (z < 0 ? down : up);
  const mean = residuals.mean(deviation);
  return {
    sd: Math.sqrt(residuals.mean((z) => (deviation(z) - mean) ** 2)),
    moves: probabilities.map((probability) => centre + deviation(residuals.quantile(probability))),
    shortfall: SHORTFALL_PROBABILITIES.map((probability) => ({
      probability,
      down: centre + residuals.mean(deviation, 0, 1 - probability),
      up: centre + residuals.mean(deviation, probability, 1),
    })),
  };
}
