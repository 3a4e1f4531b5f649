import { type Estimate, type Unit, UsageError } from '@driftline/schema';
import { moveRegression } from '../dynamics/regression.ts';
import type { Context, Section } from '../section.ts';
import type { RateSettings } from '../settings.ts';
import { BAND_RESOLUTION, bandsOf } from './bands.ts';
import { RateDistribution } from './rate-distribution.ts';
import { type Scenarios, scenariosOf } from './scenarios.ts';
import { zeroYields } from './zero-yields.ts';

/** The default strikes, in standard deviations from the forward. */
const STRIKES = [-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2];

/** Throws a UsageError if the settings ask for prices without what those need. */
export function checkPricingSettings({ with: extras, unit, priceOn, models }: RateSettings): void {
  const wanted = extras.find((name) => name === 'yields' || name === 'implied-smile');
  if (!wanted) return;
  if (!unit)
    throw new UsageError(`--with ${wanted} needs --unit percent, decimal or bp: units are never guessed`);
  if (priceOn && priceOn !== 'stationary' && priceOn !== 'curves' && !models.includes(priceOn))
    throw new UsageError(`--price-on ${priceOn} needs that model among --models`);
}

function pricingSection<Field extends 'yields' | 'impliedSmile'>(
  name: RateSettings['with'][number],
  field: Field,
  price: (scenarios: Scenarios, context: Context) => Estimate[Field],
): Section {
  return {
    active({ settings }) {
      checkPricingSettings(settings);
      return settings.with.includes(name);
    },
    statistics: () => [moveRegression],
    read(context) {
      const scenarios = context.shared(scenariosOf);
      const figures = typeof scenarios === 'string' ? null : price(scenarios, context);
      if (figures) {
        const message = 'These are model figures that treat the symbol as the short rate, not market quotes.';
        context.note('short-rate', field, message);
      } else {
        const reason =
          typeof scenarios === 'string'
            ? scenarios
            : 'the solver cannot settle these prices, as happens when --unit is wrong';
        context.note('not-priced', field, `Nothing is priced: ${reason}.`);
      }
      return { [field]: figures };
    },
  };
}

function readYields(scenarios: Scenarios, context: Context): Estimate['yields'] {
  const { rate, basis, central } = scenarios;
  const { maturities, horizons, quantiles: probability, riskPrice, unit } = context.settings;
  const options = { rate, unit: unit as Unit, maturities, riskPrice };
  const yields = zeroYields(central, options);
  if (!yields.every((value) => value !== null)) return null;
  const [yieldLow, yieldHigh] = bandsOf(scenarios, yields, (dynamics) =>
    zeroYields(dynamics, { ...options, resolution: BAND_RESOLUTION }),
  );
  if (!context.estimate.drift?.meanReverting) {
    const message =
      'The window shows no clear mean reversion, so long yields rest on an assumption: read the bands.';
    context.note('reversion-assumed', 'yields', message);
  }

  const quantiles = horizons.map((horizon) => {
    const quantilesOf = (distribution: RateDistribution): number[] =>
      probability.map((share) => distribution.quantile(share));
    const levels = quantilesOf(new RateDistribution(central, { rate, horizon }));
    const [rateLow, rateHigh] = bandsOf(scenarios, levels, (dynamics) =>
      quantilesOf(new RateDistribution(dynamics, { rate, horizon, resolution: BAND_RESOLUTION })),
    );
    return { horizon, probability, rate: levels, rateLow, rateHigh };
  });
  return { basis, maturity: maturities, yield: yields, yieldLow, yieldHigh, quantiles };
}

function readImpliedSmile(scenarios: Scenarios, { settings }: Context): Estimate['impliedSmile'] {
  const expiries = settings.expiries.map((expiry) => {
    const options = { rate: scenarios.rate, horizon: expiry, riskPrice: settings.riskPrice };
    const central = new RateDistribution(scenarios.central, options);
    const forward = central.mean;
    const strike = settings.strikes ?? STRIKES.map((away) => forward + away * central.sd);
    const vol = strike.map((level) => central.impliedVol(level));
    const [low, volHigh] = bandsOf(scenarios, vol, (dynamics) => {
      const other = new RateDistribution(dynamics, { ...options, resolution: BAND_RESOLUTION });
      // At the same distance from its own forward. An option that is worthless there has no vol to speak of.
      return strike.map((level) => other.impliedVol(level - forward + other.mean) ?? 0);
    });
    return { expiry, forward, strike, vol, volLow: low.map((end) => end && Math.max(end, 0)), volHigh };
  });
  return { basis: scenarios.basis, expiries };
}

export const pricingSections: Section[] = [
  pricingSection('yields', 'yields', readYields),
  pricingSection('implied-smile', 'impliedSmile', readImpliedSmile),
];
