import { chiSquareTail, normalCdf, normalDensity, normalQuantile } from '@driftline/core';
import gammaln from '@stdlib/math-base-special-gammaln';
import { describe, expect, it } from 'vitest';
import { RateDistribution } from './rate-distribution.ts';

const poisson = (count, mean) => Math.exp(count * Math.log(mean) - mean - gammaln(count + 1));

/** CIR's law at a horizon: a scaled noncentral chi-square, summed as a Poisson mixture of central ones. */
function cirLaw({ alpha, beta, sigma, rate, horizon }) {
  const scale = (sigma ** 2 * -Math.expm1(-beta * horizon)) / (4 * beta);
  const half = (rate * Math.exp(-beta * horizon)) / scale / 2;
  const mix = (level, term) => {
    const x = level / scale;
    let df = (4 * alpha * beta) / sigma ** 2;
    let [total, tail] = [0, chiSquareTail(x, df)];
    for (let j = 0; j < half + 12 * Math.sqrt(half) + 30; j++, df += 2) {
      const nextTail = tail + poisson(df / 2, x / 2);
      total += poisson(j, half) * term(df, tail, nextTail);
      tail = nextTail;
    }
    return total;
  };
  return {
    mean: alpha + (rate - alpha) * Math.exp(-beta * horizon),
    below: (level) => 1 - mix(level, (_, tail) => tail),
    call: (strike) => mix(strike, (df, tail, nextTail) => scale * df * nextTail - strike * tail),
  };
}

describe('RateDistribution', () => {
  const horizons = [1 / 52, 0.25, 1, 10];

  it.each([0.01, 0.5, 3].flatMap((beta) => horizons.map((horizon) => ({ beta, horizon }))))(
    'is normal, with a smile flat within 0.5%, for Vasicek: %o',
    ({ beta, horizon }) => {
      const law = new RateDistribution({ drift: (r) => beta * (5 - r), vol: () => 1 }, { rate: 2, horizon });
      const mean = 5 - 3 * Math.exp(-beta * horizon);
      const sd = Math.sqrt(-Math.expm1(-2 * beta * horizon) / (2 * beta));
      for (const away of [-3, -2, -1, 0, 0.5, 2, 3])
        expect(((law.impliedVol(mean + away * sd) ?? NaN) * Math.sqrt(horizon)) / sd).toBeCloseTo(1, 2);
      for (const share of [0.01, 0.25, 0.5, 0.95])
        expect((law.quantile(share) - mean) / sd).toBeCloseTo(normalQuantile(share), 2);
    },
  );

  it.each(
    [
      { alpha: 0.05, beta: 0.5, sigma: 0.045, rate: 0.03 },
      { alpha: 0.05, beta: 0.2, sigma: 0.14, rate: 0.05 },
      { alpha: 0.02, beta: 0.2, sigma: 0.3, rate: 0.02 },
    ].flatMap((params) => horizons.map((horizon) => ({ ...params, horizon }))),
  )("matches CIR's noncentral chi-square: %o", (params) => {
    const { alpha, beta, sigma, horizon } = params;
    const law = new RateDistribution(
      { drift: (r) => beta * (alpha - r), vol: (r) => sigma * Math.sqrt(r) },
      params,
    );
    const exact = cirLaw(params);
    for (const strike of [-2, -1, -0.2, 0, 1, 2].map((away) => exact.mean + away * law.sd)) {
      if (strike < 0.1 * exact.mean) continue;
      // The exact price lies between Bachelier's at 0.5% less and 0.5% more than our vol.
      const [low, high] = [0.995, 1.005].map((factor) => {
        const sd = factor * (law.impliedVol(strike) ?? NaN) * Math.sqrt(horizon);
        const money = (exact.mean - strike) / sd;
        return sd * (money * normalCdf(money) + normalDensity(money));
      });
      expect(exact.call(strike)).toBeGreaterThan(low);
      expect(exact.call(strike)).toBeLessThan(high);
    }
    for (const share of [0.75, 0.95]) expect(exact.below(law.quantile(share))).toBeCloseTo(share, 2);
  });

  it.each([30, 50])('keeps its grid close to where a spike to %d reverts', (rate) => {
    const spike = { drift: (r) => 200 * (5 - r), vol: () => 5 };
    const law = new RateDistribution(spike, { rate, horizon: 0.25 });
    // The long-run sd is 5/√400, and an option's vol is that over the root of its expiry.
    expect((law.impliedVol(5) ?? NaN) / 0.5).toBeCloseTo(1, 2);
  });

  it('has no vol at a strike out of reach', () => {
    const law = new RateDistribution({ drift: (r) => 5 - r, vol: Math.sqrt }, { rate: 5, horizon: 1 });
    expect([-1, 100].map((strike) => law.impliedVol(strike))).toEqual([null, null]);
  });

  it('stays put with no drift and no vol', () => {
    const law = new RateDistribution({ drift: () => 0, vol: () => 0 }, { rate: 5, horizon: 1 });
    expect([law.mean, law.sd, law.quantile(0.1), law.impliedVol(5)]).toEqual([5, 0, 5, null]);
  });
});
