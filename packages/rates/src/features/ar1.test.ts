import { describeContract } from '@driftline/core/contract-suite';
import { expect, it } from 'vitest';
import { Ar1 } from './ar1.ts';

describeContract('Ar1', {
  create: () => new Ar1(),
  sample(random) {
    let level = 5;
    return Array.from({ length: 300 }, () => {
      const move = 0.1 * (4 - level) + 0.05 * level * random.normal();
      return [(level += move) - move, move];
    });
  },
  figures: (read) =>
    read?.fit?.slopeError == null
      ? null
      : [read.fit.slope, read.fit.slopeError, read.fit.residualVariance, read.levelVariance, read.fit.alpha],
  offset: { shift: ([level, move], by) => [level + by, move], unchanged: [0, 1, 2, 3] },
  // Weighted least squares from the residuals themselves, with HC1 errors on the effective count.
  batch(rows, weights) {
    const total = weights.reduce((sum, w) => sum + w);
    const count = total ** 2 / weights.reduce((sum, w) => sum + w * w, 0);
    if (count <= 2) return null;
    const mean = (f) => rows.reduce((sum, [x, d], row) => sum + weights[row] * f(x, d), 0) / total;
    const [level, move] = [mean((x) => x), mean((_, d) => d)];
    const variance = mean((x) => (x - level) ** 2);
    const slope = mean((x, d) => (x - level) * d) / variance;
    const residual = (x, d) => d - move - slope * (x - level);
    const meat = mean((x, d) => ((x - level) * residual(x, d)) ** 2);
    const residualVariance = mean((x, d) => residual(x, d) ** 2);
    return [
      slope,
      Math.sqrt(meat / (count - 2)) / variance,
      residualVariance,
      variance,
      level - move / slope,
    ];
  },
});

it('keeps its digits after forgetting a distant start', () => {
  const [travelled, fresh] = [new Ar1(), new Ar1()];
  travelled.update(1, 0.5);
  for (let row = 0; row < 2000; row++) {
    const level = 5.33 + 1e-4 * Math.sin(row);
    for (const ar1 of [travelled, fresh]) {
      ar1.decay(0.9);
      ar1.update(level, 1e-4 * (Math.sin(row + 1) - Math.sin(row)));
    }
  }
  expect(travelled.read().fit.slopeError / fresh.read().fit.slopeError).toBeCloseTo(1, 8);
});
