import { numeric, option } from '@driftline/schema';
import type { Estimate } from '../../record/estimate.ts';
import * as z from 'zod';
import { BAND_RESOLUTION, bandsOf } from '../../pricing/bands.ts';
import { ascending, pricingOptions, spans } from '../../pricing/options.ts';
import { RateDistribution } from '../../pricing/rate-distribution.ts';
import { checkPricing, priced, type Scenario, type Scenarios, scenariosOf } from '../../pricing/scenarios.ts';
import { yearsOf } from '../../pricing/spans.ts';
import type { Context, Section } from '../../section.ts';
import { impliedSmile as declaration } from './declaration.ts';

/** The default strikes, in standard deviations from the forward. */
const STRIKES = [-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2];

const options = {
  ...pricingOptions,
  expiries: option(spans.prefault('1mo,3mo,1y'), {
    value: 'LIST',
    help: 'the expiries of the implied smile',
  }),
  strikes: option(ascending(numeric(z.number().min(-1e15).max(1e15))).optional(), {
    value: 'LIST',
    help: "its strikes, in the rate's unit (default: nine within two standard deviations of the forward)",
  }),
};

/** `impliedSmile`: normal vol by strike, from the fitted dynamics. */
export const impliedSmileSection: Section<typeof declaration, typeof options> = {
  declaration,
  options,
  onRequest: 'implied-smile',
  needs: () => [scenariosOf],
  check: (settings) => checkPricing(settings, 'implied-smile'),
  shapedBy: ({ expiries, strikes }) => ({ expiries, strikes }),
  read: (context) => ({
    impliedSmile: priced(context, 'impliedSmile', (scenarios) => readImpliedSmile(scenarios, context)),
  }),
};

function readImpliedSmile(scenarios: Scenarios, context: Context): Estimate['impliedSmile'] {
  const { settings } = context;
  const expiries = yearsOf(settings.expiries, context).map((expiry) => {
    const distributionOf = (dynamics: Scenario, resolution?: number): RateDistribution =>
      new RateDistribution(scenarios.withFast(dynamics, expiry), {
        rate: dynamics.rate,
        horizon: expiry,
        riskPrice: settings.riskPrice,
        resolution,
      });
    const central = distributionOf(scenarios.central);
    const forward = central.mean;
    const strike = settings.strikes ?? STRIKES.map((away) => forward + away * central.sd);
    const vol = strike.map((level) => central.impliedVol(level));
    const [low, volHigh] = bandsOf(scenarios, vol, expiry, (dynamics) => {
      const other = distributionOf(dynamics, BAND_RESOLUTION);
      // At the same distance from its own forward. An option that is worthless there has no vol to speak of.
      return strike.map((level) => other.impliedVol(level - forward + other.mean) ?? 0);
    });
    return { expiry, forward, strike, vol, volLow: low.map((end) => end && Math.max(end, 0)), volHigh };
  });
  return { basis: scenarios.basis, expiries };
}
