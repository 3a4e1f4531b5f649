import { isFailure } from '@driftline/core';
import type { Unit } from '@driftline/schema';
import { BAND_RESOLUTION, bandsOf } from '../../pricing/bands.ts';
import { lowerBoundOf } from '../../pricing/lower-bound.ts';
import { RateDistribution } from '../../pricing/rate-distribution.ts';
import type { Scenario, Scenarios } from '../../pricing/scenarios.ts';
import { yearsOf } from '../../pricing/spans.ts';
import type { Estimate } from '../../record/estimate.ts';
import type { ContextOf } from '../../section.ts';
import { LONGEST_YEARS } from '../forecast/policy-cycle.ts';
import type { yields } from './declaration.ts';
import { forecastChanges } from './term-forecast.ts';

export type Quantiles = Pick<NonNullable<Estimate['yields']>, 'quantilesFrom' | 'quantiles'>;
type Context = ContextOf<typeof yields>;

/** A horizon in years, and in days too if it was given so. */
function horizonFields(horizon: number, context: Context): { horizon: number; days?: number } {
  const inDays = context.settings.horizons.filter((tenor) => typeof tenor !== 'number');
  return { horizon, ...inDays.find((tenor) => yearsOf([tenor], context)[0] === horizon) };
}

/** Where the rate may be at each horizon, by the forecast. */
export function forecastQuantiles(context: Context): Quantiles {
  const { recent, estimate, settings } = context;
  const horizons = yearsOf(settings.horizons, context);
  const rate = recent.rate[recent.rate.length - 1];
  const bound = lowerBoundOf(estimate.level?.min ?? rate, settings.unit as Unit);
  const probability = settings.quantiles;
  const changes = forecastChanges(context, horizons, probability);
  if (isFailure(changes)) context.note(changes.reason, 'yields.quantiles', changes.message);
  else if (changes.includes(null))
    context.note('no-quantiles', 'yields.quantiles', `The forecast reaches only ${LONGEST_YEARS} years.`);
  const none = probability.map(() => null);
  const quantiles = horizons.map((horizon, at) => {
    const moves = isFailure(changes) ? null : changes[at];
    return {
      ...horizonFields(horizon, context),
      probability,
      rate: moves?.map((move) => Math.max(rate + move, bound)) ?? none,
      rateLow: none,
      rateHigh: none,
    };
  });
  return { quantilesFrom: 'forecast', quantiles };
}

/** The same by the dynamics that `--price-on` names, taken as true. */
export function modelQuantiles(scenarios: Scenarios, context: Context): Quantiles {
  const horizons = yearsOf(context.settings.horizons, context);
  const { central, basis, withFast } = scenarios;
  const probability = context.settings.quantiles;
  const quantiles = horizons.map((horizon) => {
    const quantilesOf = (dynamics: Scenario, resolution?: number): number[] => {
      const distribution = new RateDistribution(withFast(dynamics, horizon), {
        rate: dynamics.rate,
        horizon,
        resolution,
      });
      return probability.map((share) => distribution.quantile(share));
    };
    const levels = quantilesOf(central);
    const [rateLow, rateHigh] = bandsOf(scenarios, levels, horizon, (dynamics) =>
      quantilesOf(dynamics, BAND_RESOLUTION),
    );
    return { ...horizonFields(horizon, context), probability, rate: levels, rateLow, rateHigh };
  });
  const message = 'These are the quantiles of a model taken as true. For risk, leave out --price-on.';
  context.note('model-quantiles', 'yields.quantiles', message);
  return { quantilesFrom: basis.dynamics, quantiles };
}
