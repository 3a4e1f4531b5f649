import { Z95 } from '@driftline/numerics';
import { expect, it } from 'vitest';
import { chiSquareTail, normalCdf, normalDensity, normalQuantile } from './distributions.ts';
import { seededRandom } from './random.ts';

it('gives chi-square tails that match the closed forms, far out too', () => {
  for (const x of [0, 0.5, 6, 200]) expect(chiSquareTail(x, 2) / Math.exp(-x / 2)).toBeCloseTo(1, 12);
  expect(chiSquareTail(Z95 ** 2, 1)).toBeCloseTo(0.05, 12);
});

it('has a normal cdf, quantile and density that agree', () => {
  expect(normalQuantile(0.975)).toBeCloseTo(Z95, 12);
  expect((normalCdf(1 + 1e-5) - normalCdf(1 - 1e-5)) / 2e-5).toBeCloseTo(normalDensity(1), 9);
});

it('draws unrelated first values from neighbouring seeds', () => {
  const draws = Array.from({ length: 4000 }, (_, seed) => seededRandom(seed).normal());
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const error = 1 / Math.sqrt(draws.length);
  expect(Math.abs(mean(draws))).toBeLessThan(4 * error);
  expect(Math.abs(mean(draws.slice(1).map((draw, index) => draw * draws[index])))).toBeLessThan(4 * error);
});
