import { numeric, option, type Unit } from '@driftline/schema';
import type { Estimate } from '../../record/estimate.ts';
import * as z from 'zod';
import { BAND_RESOLUTION, bandsOf } from '../../pricing/bands.ts';
import { ascending, pricingOptions, spans } from '../../pricing/options.ts';
import {
  checkPricing,
  type NotPriced,
  notPriced,
  priced,
  type Scenarios,
  scenariosOf,
} from '../../pricing/scenarios.ts';
import { yearsOf } from '../../pricing/spans.ts';
import { zeroYields } from '../../pricing/zero-yields.ts';
import type { ContextOf, Section } from '../../section.ts';
import { yields as declaration } from './declaration.ts';
import { readQuantiles } from './quantiles.ts';
import { termForecast } from './term-forecast.ts';

const probabilities = ascending(numeric(z.number().min(1e-4).max(0.9999)));

const options = {
  ...pricingOptions,
  maturities: option(spans.prefault('1mo,3mo,6mo,1y,2y,3y,5y,7y,10y,20y,30y'), {
    value: 'LIST',
    help: 'the maturities of the zero-coupon curve',
  }),
  horizons: option(spans.prefault('1mo,3mo,1y'), {
    value: 'LIST',
    help: "the horizons of the rate's quantiles",
  }),
  quantiles: option(probabilities.prefault('0.05,0.25,0.5,0.75,0.95'), {
    value: 'LIST',
    help: 'their probabilities, between 0 and 1',
  }),
};

/** `yields`: zero-coupon yields from the fitted dynamics, and the rate's quantiles. */
export const yieldsSection: Section<typeof declaration, typeof options> = {
  declaration,
  options,
  onRequest: 'yields',
  needs: () => [scenariosOf],
  filters: ({ settings }) => (settings.priceOn ? [] : [termForecast]),
  check: (settings) => checkPricing(settings, 'yields'),
  // Discounting needs the unit.
  shapedBy: ({ unit, maturities, horizons, quantiles, priceOn, events }) => ({
    unit,
    maturities,
    horizons,
    quantiles,
    ...(priceOn ? { quantilesFrom: priceOn } : { events }),
  }),
  read: (context) => ({ yields: priced(context, 'yields', (scenarios) => readYields(scenarios, context)) }),
};

function readYields(
  scenarios: Scenarios,
  context: ContextOf<typeof declaration>,
): NonNullable<Estimate['yields']> | NotPriced {
  const { basis, central } = scenarios;
  const { riskPrice, unit } = context.settings;
  const maturities = yearsOf(context.settings.maturities, context);
  const solve = { unit: unit as Unit, maturities, riskPrice };
  const yields = zeroYields(central, { ...solve, rate: central.rate });
  if (!yields.every((value) => value !== null))
    return notPriced('the solver cannot settle these prices, as happens when --unit is wrong');
  const [yieldLow, yieldHigh] = bandsOf(scenarios, yields, maturities, (dynamics) =>
    zeroYields(dynamics, { ...solve, rate: dynamics.rate, resolution: BAND_RESOLUTION }),
  );
  if (!context.estimate.drift?.meanReverting) {
    const message =
      'The window shows no clear mean reversion, so long yields rest on an assumption: read the bands.';
    context.note('reversion-assumed', 'yields', message);
  }
  return {
    basis,
    maturity: maturities,
    yield: yields,
    yieldLow,
    yieldHigh,
    ...readQuantiles(scenarios, context),
  };
}
