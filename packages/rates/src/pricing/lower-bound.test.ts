import { seededRandom } from '@driftline/core';
import { expect, it } from 'vitest';
import { estimateRates, scenarioPaths, simulate, zeroYields } from '../index.ts';

const asked = { unit: 'percent', with: 'yields', maturities: '1y,30y', horizons: 1 } as const;
/** A rate above zero with a vol of some 6 points, as on-chain lending has. */
const wild = simulate({ model: 'cir', params: { alpha: 6, beta: 1, sigma: 2.5 }, length: 1000 });

it('prices a bond as shadow rates that are cut off at the bound do', () => {
  const { normal } = seededRandom(1);
  const [paths, steps] = [10_000, 100];
  let price = 0;
  for (let path = 0; path < paths; path++) {
    let [rate, accrued] = [0, 0];
    for (let step = 0; step < steps; step++) {
      const next = rate + 2 * Math.sqrt(10 / steps) * normal();
      accrued += ((Math.max(rate, -1) + Math.max(next, -1)) / 200) * (10 / steps);
      rate = next;
    }
    price += Math.exp(-accrued) / paths;
  }
  const walk = { drift: () => 0, vol: () => 2 };
  const [found] = zeroYields(walk, { rate: 0, unit: 'percent', maturities: [10], lowerBound: -1 });
  // The simulation's standard error is 0.02, and without the bound the yield is −0.67.
  expect(Math.abs(found + 10 * Math.log(price))).toBeLessThan(0.06);
});

it('holds the yields, quantiles and scenarios of a wild positive rate at or above −1%', () => {
  const estimate = { ...estimateRates(wild, asked), unit: 'percent', window: { stepsPerYear: 252 } };
  const { yield: yields, yieldLow, quantiles } = estimate.yields;
  expect(yieldLow).not.toContain(null);
  expect(Math.min(...yields, ...yieldLow, ...quantiles[0].rate)).toBe(-1);
  const [draw, path] = [scenarioPaths(estimate, { steps: 504 }), new Float64Array(505)];
  const lows = Array.from({ length: 50 }, () => (draw(path), Math.min(...path)));
  expect(Math.min(...lows)).toBe(-1);
});

it('leaves room below a series that is already negative', () => {
  const spread = simulate({ params: { alpha: -3 }, start: -3, length: 1000 });
  const [low, , median, , high] = estimateRates(spread, asked).yields.quantiles[0].rate;
  expect(median - low).toBeGreaterThan((high - median) / 2);
});
