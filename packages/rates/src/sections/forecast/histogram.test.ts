import { seededRandom } from '@driftline/core';
import { expect, it } from 'vitest';
import { addResidual, decayHistogram, Distribution, newHistogram } from './histogram.ts';

it('is Student-t(5) while empty, by the tables', () => {
  const distribution = new Distribution(newHistogram(), { priorWeight: 100, symmetry: 0 });
  expect(distribution.quantile(0.95)).toBeCloseTo(2.015, 1);
  expect(distribution.quantile(0.01)).toBeCloseTo(-3.365, 1);
  expect(distribution.cdf(1e9)).toBeLessThan(1);
  expect(distribution.cdf(-1e9)).toBeGreaterThan(0);
});

it('gives the quantiles and tail means of a skewed sample within 2%', () => {
  const random = seededRandom(1);
  const sample = Array.from({ length: 20_000 }, () => Math.exp(random.normal() / 2) * random.normal() + 0.5);
  const histogram = newHistogram();
  for (const z of sample) addResidual(histogram, z, 1);
  const distribution = new Distribution(histogram, { priorWeight: 1, symmetry: 0 });
  sample.sort((a, b) => a - b);
  for (const probability of [0.01, 0.05, 0.5, 0.975]) {
    const rank = probability * sample.length;
    const above = sample.slice(rank).reduce((sum, z) => sum + z) / (sample.length - rank);
    expect(Math.abs(distribution.quantile(probability) / sample[rank] - 1)).toBeLessThan(0.02);
    expect(Math.abs(distribution.moments({ down: 1, up: 1 }, probability, 1).mean / above - 1)).toBeLessThan(
      0.02,
    );
    expect(distribution.cdf(distribution.quantile(probability))).toBeCloseTo(probability, 12);
  }
});

it('forgets as if each residual had been added at the weight that it has left', () => {
  const { normal } = seededRandom(1);
  const [decayed, weighted] = [newHistogram(), newHistogram()];
  for (let age = 2000; age >= 0; age--) {
    const z = normal() + age / 200;
    decayHistogram(decayed, 0.9);
    addResidual(decayed, z, 1);
    addResidual(weighted, z, 0.9 ** age);
  }
  const cdf = (histogram, z) => new Distribution(histogram, { priorWeight: 1, symmetry: 0 }).cdf(z);
  for (const z of [-1, 0, 1]) expect(cdf(decayed, z)).toBeCloseTo(cdf(weighted, z), 6);
});
