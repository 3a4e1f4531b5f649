import { isFailure } from '@driftline/core';
import { BAND_RESOLUTION, bandsOf } from '../../pricing/bands.ts';
import { RateDistribution } from '../../pricing/rate-distribution.ts';
import type { Scenario, Scenarios } from '../../pricing/scenarios.ts';
import { yearsOf } from '../../pricing/spans.ts';
import type { Estimate } from '../../record/estimate.ts';
import type { ContextOf } from '../../section.ts';
import { LONGEST_YEARS } from '../forecast/policy-cycle.ts';
import type { yields } from './declaration.ts';
import { forecastChanges } from './term-forecast.ts';

type Quantiles = Pick<NonNullable<Estimate['yields']>, 'quantilesFrom' | 'quantiles'>;
type Context = ContextOf<typeof yields>;

/** Where the rate may be at each horizon: by the forecast, unless `--price-on` names the dynamics. */
export function readQuantiles(scenarios: Scenarios, context: Context): Quantiles {
  const horizons = yearsOf(context.settings.horizons, context);
  const { quantilesFrom, quantiles } = context.settings.priceOn
    ? fromModel(scenarios, horizons, context)
    : fromForecast(context.recent.rate[context.recent.rate.length - 1], horizons, context);
  const inDays = context.settings.horizons.filter((tenor) => typeof tenor !== 'number');
  return {
    quantilesFrom,
    quantiles: quantiles.map((each) => ({
      ...each,
      ...inDays.find((tenor) => yearsOf([tenor], context)[0] === each.horizon),
    })),
  };
}

function fromForecast(rate: number, horizons: number[], context: Context): Quantiles {
  const probability = context.settings.quantiles;
  const changes = forecastChanges(context, horizons, probability);
  if (isFailure(changes)) context.note(changes.reason, 'yields.quantiles', changes.message);
  else if (changes.includes(null))
    context.note('no-quantiles', 'yields.quantiles', `The forecast reaches only ${LONGEST_YEARS} years.`);
  const none = probability.map(() => null);
  const quantiles = horizons.map((horizon, at) => {
    const moves = isFailure(changes) ? null : changes[at];
    return {
      horizon,
      probability,
      rate: moves?.map((move) => rate + move) ?? none,
      rateLow: none,
      rateHigh: none,
    };
  });
  return { quantilesFrom: 'forecast', quantiles };
}

function fromModel(scenarios: Scenarios, horizons: number[], context: Context): Quantiles {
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
    return { horizon, probability, rate: levels, rateLow, rateHigh };
  });
  const message = 'These are the quantiles of a model taken as true. For risk, leave out --price-on.';
  context.note('model-quantiles', 'yields.quantiles', message);
  return { quantilesFrom: basis.dynamics, quantiles };
}
