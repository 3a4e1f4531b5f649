// A small part of each study. `npm run study -- baskets` runs them whole.
import { dot } from '@driftline/numerics';
import { hasData } from '@driftline/testing/data';
import { describe, expect, it } from 'vitest';
import { covers, mean, seeds } from '../summary.ts';
import { BOOKS, exceptionRate, randomBook } from './books.ts';
import { gainOver, logDensity, ourForecasts, riskMetrics, scoresByYear } from './likelihood.ts';
import { factorsSimulated, fitSimulated, LOADINGS, quotesSimulated, SIGMA } from './simulated.ts';
import { ALL_TENORS, treasuryCurve } from './treasuries.ts';

it('scores by the bivariate normal density', () => {
  const exponent = -(0.5 ** 2 - 2 * 0.6 * 0.5 * -1 + 1) / (2 * 0.64);
  expect(
    logDensity(
      [
        [4, 1.2],
        [1.2, 1],
      ],
      [1, -1],
    ),
  ).toBeCloseTo(exponent - Math.log(2 * Math.PI * 2 * 0.8), 12);
});

it('recovers known factors, with their signs', () => {
  factorsSimulated(1, 500).factors.forEach(({ loadings }, at) =>
    expect(dot(loadings, LOADINGS[at])).toBeGreaterThan(0.98),
  );
});

it("covers Hull-White's parameters, with or without rounding", () => {
  const fits = seeds(60).map((seed) => fitSimulated(seed, { a: 0.1, days: 250, tick: seed % 2 }));
  expect(mean(fits.map((fit) => covers(fit.a, 0.1)))).toBeGreaterThan(0.85);
  expect(mean(fits.map((fit) => covers(fit.sigma, SIGMA)))).toBeGreaterThan(0.85);
  expect(Math.max(...fits.map(({ a }) => a.se))).toBeLessThan(0.005);
});

it('sees through uneven ticking and bounce', () => {
  const { vol, correlation } = quotesSimulated(1, { steps: 40_000, waits: [2, 5], bounce: 2 });
  expect(correlation[0][1]).toBeCloseTo(0.9, 1);
  for (const each of vol) expect(Math.abs(each - 1)).toBeLessThan(0.2);
});

describe.skipIf(!hasData)('on the Treasury curve', () => {
  it('beats RiskMetrics in two years of three', async () => {
    const curve = await treasuryCurve(ALL_TENORS, 2016);
    const [ours, theirs] = [ourForecasts(curve), riskMetrics(curve, 0.97)].map((each) =>
      scoresByYear(curve, each, 2018),
    );
    const { gain, won } = gainOver(ours, theirs);
    expect(gain).toBeGreaterThan(0);
    expect(won / ours.length).toBeGreaterThanOrEqual(2 / 3);
  });

  it.each(Object.keys(BOOKS))('holds the range of a book: %s', async (kind) => {
    const rate = exceptionRate(await treasuryCurve(ALL_TENORS, 2001), randomBook(kind, 1, 11), 2004);
    expect(rate).toBeGreaterThanOrEqual(0.015);
    expect(rate).toBeLessThanOrEqual(0.027);
  });
});
