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

/**
 * Narrows each side so that its 1% quantile is no further from the centre than two of the `largest` recent moves,
 * grown with the root of time. A rate that leaps out of dead calm leaves residuals of dozens of scales, and those
 * times a storm's scale are far beyond anything it has done.
 */
export function withinReach(
  { centre, down, up }: LocationScale,
  residuals: Distribution,
  { largest, steps }: { largest: number; steps: number },
): LocationScale {
  const most = (probability: number): number =>
    (2 * largest * Math.sqrt(steps)) / Math.abs(residuals.quantile(probability));
  return { centre, down: Math.min(down, most(0.01)), up: Math.min(up, most(0.99)) };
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
