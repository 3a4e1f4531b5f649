import { expect, it } from 'vitest';
import { describeContract } from './contract-suite.ts';
import { Moments } from './moments.ts';

describeContract('Moments', {
  create: () => new Moments(),
  sample: (random) => Array.from({ length: 300 }, () => [Math.exp(random.normal() / 2)]),
  figures: (read) =>
    read && [read.mean, read.variance, read.skewness, read.excessKurtosis, read.min, read.max],
  offset: { shift: ([value], by) => [value + by], unchanged: [1, 2, 3] },
  // The spreadsheet definitions of VAR.S, SKEW and KURT.
  batch(rows, weights) {
    const values = rows.map(([value]) => value);
    const total = weights.reduce((sum, w) => sum + w);
    const n = total ** 2 / weights.reduce((sum, w) => sum + w * w, 0);
    const sum = (f) => values.reduce((all, value, row) => all + (f(value) * weights[row] * n) / total, 0);
    const mean = sum((x) => x) / n;
    const variance = sum((x) => (x - mean) ** 2) / (n - 1);
    const power = (k) => sum((x) => ((x - mean) / Math.sqrt(variance)) ** k);
    const kurtosis =
      (n * (n + 1) * power(4)) / ((n - 1) * (n - 2) * (n - 3)) - (3 * (n - 1) ** 2) / ((n - 2) * (n - 3));
    return [
      mean,
      n > 1 ? variance : null,
      n >= 3 ? (n * power(3)) / ((n - 1) * (n - 2)) : null,
      n >= 4 ? kurtosis : null,
      Math.min(...values),
      Math.max(...values),
    ];
  },
});

it('gives no shape from an effective count that is barely above 2 or 3', () => {
  const read = (...weights) => {
    const moments = new Moments();
    moments.updateBatch([Float64Array.of(1, 2, 4, 8)], Float64Array.from(weights));
    return moments.read();
  };
  expect(read(0.001, 0.001, 1, 1).skewness).toBeNull();
  expect(read(0.001, 1, 1, 1)).toMatchObject({ skewness: expect.any(Number), excessKurtosis: null });
  expect(read(0.1, 0.1, 0.1, 0.1).excessKurtosis).not.toBeNull();
});
