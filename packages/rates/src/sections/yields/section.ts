import { isFailure } from '@driftline/core';
import { numeric, option, type Unit } from '@driftline/schema';
import type { Estimate } from '../../record/estimate.ts';
import * as z from 'zod';
import { wrongUnit } from '../../features/unit-check.ts';
import { bandsOf } from '../../pricing/bands.ts';
import { ascending, pricingOptions, spans } from '../../pricing/options.ts';
import {
  checkPricing,
  dynamicsOf,
  type NotPriced,
  notPriced,
  priced,
  type Scenario,
  type Scenarios,
  scenariosOf,
} from '../../pricing/scenarios.ts';
import { yearsOf } from '../../pricing/spans.ts';
import { zeroYields } from '../../pricing/zero-yields.ts';
import type { ContextOf, Section } from '../../section.ts';
import { yields as declaration } from './declaration.ts';
import { forecastQuantiles, modelQuantiles, type Quantiles } from './quantiles.ts';
import { termForecast } from './term-forecast.ts';

/** Enough for the end of a band, as a share of its distance from today's rate. */
const BAND_TOLERANCE = 0.01;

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
  read: (context) => ({ yields: readYields(context) }),
};

type Yields = NonNullable<Estimate['yields']>;
type Context = ContextOf<typeof declaration>;

function readYields(context: Context): Yields | null {
  const { priceOn, riskPrice } = context.settings;
  if (priceOn) {
    return priced(context, 'yields', (scenarios) => {
      const curve = zeroCurve(scenarios, context);
      return isFailure(curve) ? curve : { ...curve, ...modelQuantiles(scenarios, context) };
    });
  }
  const curve = priced(context, 'yields', (scenarios) => zeroCurve(scenarios, context));
  if (context.shared(wrongUnit)) return null;
  // The forecast rests on no prices, so it stands without them.
  const forecast = forecastQuantiles(context);
  if (!curve && forecast.quantiles.every(({ rate }) => rate[0] === null)) return null;
  const basis = { dynamics: dynamicsOf(context.settings), riskPrice };
  return { ...(curve ?? { basis, maturity: [], yield: [], yieldLow: [], yieldHigh: [] }), ...forecast };
}

function zeroCurve(scenarios: Scenarios, context: Context): Omit<Yields, keyof Quantiles> | NotPriced {
  const { basis, central, lowerBound } = scenarios;
  const { riskPrice } = context.settings;
  const unit = context.settings.unit as Unit;
  const maturities = yearsOf(context.settings.maturities, context);
  const yieldsOf = (dynamics: Scenario, tolerance?: number): (number | null)[] =>
    zeroYields(dynamics, { rate: dynamics.rate, unit, maturities, riskPrice, lowerBound, tolerance });
  const yields = yieldsOf(central);
  if (!yields.every((value) => value !== null))
    return notPriced('the solver cannot settle these prices, as happens when --unit is wrong');
  const [yieldLow, yieldHigh] = bandsOf(scenarios, yields, maturities, (dynamics) =>
    yieldsOf(dynamics, BAND_TOLERANCE),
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
    // Effects added in quadrature can reach past the bound.
    yieldLow: yieldLow.map((end) => (end === null ? null : Math.max(end, lowerBound))),
    yieldHigh,
  };
}
