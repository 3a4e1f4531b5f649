import { modelNames } from '@driftline/rates';
import { expect, it } from 'vitest';
import { compareEstimators, populations } from './efficiency.ts';
import { recover } from './recovery.ts';

it('each model recovers its own parameters, and J rejects about one true model in twenty', () => {
  const results = modelNames.map((model) => recover(model, { paths: 60, years: 50 }));
  results.forEach(({ fitted, params }, index) => {
    expect(fitted).toBe(1);
    for (const { name, truth, median, medianSe, coverage } of params) {
      const label = `${modelNames[index]} ${name}`;
      // The speed of reversion is biased upwards by about half a standard error over this span.
      expect(Math.abs(median - truth), label).toBeLessThan(medianSe);
      expect(coverage, label).toBeGreaterThan(0.8);
    }
  });
  const tested = results.map(({ rejected }) => rejected).filter((share) => share !== null);
  expect(tested).toHaveLength(7);
  const overall = tested.reduce((a, b) => a + b) / tested.length;
  expect(overall).toBeGreaterThan(0.01);
  expect(overall).toBeLessThan(0.12);
});

it('GMM on a mean θ and a variance θ² beats either moment alone', () => {
  const { mean, square, gmm } = compareEstimators(populations.normal.draw, { samples: 1000, size: 500 });
  expect(gmm).toBeLessThan(Math.min(mean, square));
  expect(gmm).toBeCloseTo(1 / 3, 1);
});
