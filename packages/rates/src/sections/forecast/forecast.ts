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

/** The distribution of the change over some steps. */
export interface ChangeDistribution {
  steps: number;
  change: LocationScale;
  residuals: Distribution;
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
  const reach = 2 * largest * Math.sqrt(steps);
  return {
    centre,
    down: Math.min(down, reach / Math.abs(residuals.quantile(0.01))),
    up: Math.min(up, reach / Math.abs(residuals.quantile(0.99))),
  };
}

export function quantilesOf(
  { change, residuals }: ChangeDistribution,
  probabilities: readonly number[],
): number[] {
  const quantiles = probabilities.slice();
  for (let index = 0; index < quantiles.length; index++) {
    const z = residuals.quantile(probabilities[index]);
    quantiles[index] = change.centre + z * (z < 0 ? change.down : change.up);
  }
  return quantiles;
}

export function describeChange(
  distribution: ChangeDistribution,
  probabilities: readonly number[],
): HorizonForecast {
  const { steps, change, residuals } = distribution;
  const { mean, meanSquare } = residuals.moments(change);
  return {
    steps,
    sd: Math.sqrt(meanSquare - mean * mean),
    moves: quantilesOf(distribution, probabilities),
    shortfall: SHORTFALL_PROBABILITIES.map((probability) => ({
      probability,
      down: change.centre + residuals.moments(change, 0, 1 - probability).mean,
      up: change.centre + residuals.moments(change, probability, 1).mean,
    })),
  };
}
