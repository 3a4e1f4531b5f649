import { seededRandom } from '@driftline/core';
import { describeContract, expectFigures } from '@driftline/core/contract-suite';
import { inverse, Matrix } from 'ml-matrix';
import { describe, expect, it } from 'vitest';
import { FeatureSums } from './feature-sums.ts';
import { fitGmm, LinearGmm, OnePassGmm, RecursiveGmm } from './index.ts';

// y = a + b·x with the instruments 1, x and x².
const instruments = (x) => [1, x, x * x];
const moments = ([x, y], [a, b]) => instruments(x).map((z) => z * (y - a - b * x));
const linear = {
  features: ([x, y]) => [y, x * y, x * x * y, 1, x, x * x, x ** 3],
  coefficients: ([a, b]) => [
    [1, 0, 0, -a, -b, 0, 0],
    [0, 1, 0, 0, -a, -b, 0],
    [0, 0, 1, 0, 0, -a, -b],
  ],
  start: [0, 0],
};
const sample = ({ normal }, length = 160) =>
  Array.from({ length }, () => {
    const x = normal();
    return [x, 1 + 2 * x + normal() * (1 + Math.abs(x) / 2)];
  });
const figures = (fit) => (fit.ok ? [...fit.params, ...fit.se, fit.j] : null);

/** Iterated GMM by the textbook's matrix formulas, with the Newey-West sum written out. */
function textbook(rows, weights, lags) {
  const total = weights.reduce((a, b) => a + b);
  const count = total ** 2 / weights.reduce((sum, w) => sum + w * w, 0);
  const Z = new Matrix(
    rows.map(([x], row) => instruments(x).map((z) => (z * weights[row]) / total)),
  ).transpose();
  const [G, c] = [
    Z.mmul(new Matrix(rows.map(([x]) => [1, x]))),
    Z.mmul(new Matrix(rows.map(([, y]) => [y]))),
  ];
  let [W, theta, bread] = [Matrix.eye(3)];
  for (let round = 0; round < 25; round++) {
    bread = inverse(G.transpose().mmul(W).mmul(G));
    theta = bread.mmul(G.transpose()).mmul(W).mmul(c);
    const psi = rows.map((row, t) =>
      moments(row, theta.to1DArray()).map((value) => value * Math.sqrt(weights[t] / total)),
    );
    const smoothed = psi.map((row, t) =>
      row.map((_, k) => {
        let sum = 0;
        for (let lag = -lags; lag <= lags; lag++)
          sum += (1 - Math.abs(lag) / (lags + 1)) * (psi[t + lag]?.[k] ?? 0);
        return sum;
      }),
    );
    W = inverse(new Matrix(psi).transpose().mmul(new Matrix(smoothed)));
  }
  const g = Matrix.sub(c, G.mmul(theta));
  return [
    ...theta.to1DArray(),
    ...bread.diag().map((v) => Math.sqrt(v / count)),
    count * g.transpose().mmul(W).mmul(g).get(0, 0),
  ];
}

for (const lags of [0, 3]) {
  const contract = {
    sample,
    figures,
    batch: (rows, weights) => textbook(rows, weights, lags),
    tolerance: 1e-5,
    shortest: 40,
    stride: 7,
  };
  describeContract(`LinearGmm with ${lags} lags`, {
    ...contract,
    create: () => new LinearGmm({ ...linear, lags }),
  });
  describeContract(`OnePassGmm with ${lags} lags`, {
    ...contract,
    create: () => new OnePassGmm({ moments, start: [0, 0], lags, batchSize: 50 }),
  });
}

it('FeatureSums merges parts that are shorter than its lags', () => {
  const rows = sample(seededRandom(2), 30);
  const [whole, merged] = [new FeatureSums(7), new FeatureSums(7)];
  rows.forEach((row) => whole.add(row));
  for (let from = 0; from < rows.length; from += 3) {
    const part = new FeatureSums(7);
    rows.slice(from, from + 3).forEach((row) => part.add(row));
    merged.merge(part);
  }
  expectFigures(merged.secondMoment().flat(), whole.secondMoment().flat(), 1e-12);
});

describe('LinearGmm', () => {
  // The mean is θ and the variance θ².
  const paired = {
    features: ([x]) => [x, x * x, 1],
    coefficients: ([t]) => [
      [1, 0, -t],
      [0, 1, -2 * t * t],
    ],
    start: [50],
  };

  it('resumes from a snapshot that holds parameters and no weight matrix', () => {
    const estimator = new LinearGmm(paired);
    sample(seededRandom(3)).forEach(([x]) => estimator.update(2 + 2 * x));
    const cold = estimator.read();
    estimator.restore({ version: 1, sums: estimator.snapshot().sums, latest: cold.params });
    expect(estimator.read().iterations).toBe(1);
    expectFigures(figures(estimator.read()), figures(cold), 1e-6);
  });

  it('takes fewer steps after a refresh, to the same estimate', () => {
    const { normal } = seededRandom(3);
    const estimator = new LinearGmm(paired);
    for (let row = 0; row < 500; row++) estimator.update(2 + 2 * normal());
    estimator.refresh();
    estimator.update(1);
    const warm = estimator.read();
    estimator.restore({ ...estimator.snapshot(), latest: null });
    const cold = estimator.read();
    expect(warm.iterations).toBeLessThanOrEqual(3);
    expect(cold.iterations).toBeGreaterThan(5);
    expectFigures(figures(warm), figures(cold), 1e-6);
  });

  it('refuses a batch whose features are not finite, and stays as it was', () => {
    const estimator = new LinearGmm({ ...paired, features: ([x]) => [Math.log(x), x, 1] });
    expect(() => estimator.updateBatch([Float64Array.of(1, 2, -1)])).toThrow('row 2');
    expect(estimator.conditions().count).toBe(0);
  });
});

describe('OnePassGmm', () => {
  const curved = ([x, y], [a, b]) => instruments(x).map((z) => z * (y - Math.exp(a + b * x)));

  it.each([1, 2, 3])(
    'stays close to the batch fit of nonlinear moments, and keeps few rows (seed %i)',
    (seed) => {
      const { normal, uniform } = seededRandom(seed);
      const rows = Array.from({ length: 5000 }, () => 2 * uniform() - 1).map((x) => [
        x,
        Math.exp(0.5 + x) + normal(),
      ]);
      const estimator = new OnePassGmm({ moments: curved, start: [0, 0] });
      rows.forEach((row) => estimator.update(...row));
      const [streamed, batch] = [estimator.read(), fitGmm(rows, { moments: curved, start: [0, 0] })];
      batch.params.forEach((param, index) => {
        expect(Math.abs(streamed.params[index] - param)).toBeLessThan(0.1 * batch.se[index]);
        expect(streamed.se[index] / batch.se[index]).toBeCloseTo(1, 1);
      });
      expect(estimator.snapshot().rows.length).toBeLessThan(256);
    },
  );

  it('waits, losing nothing, while the first rows cannot tell the parameters apart', () => {
    const random = seededRandom(4);
    const rows = [...sample(random, 60).map(([, y]) => [0, y]), ...sample(random)];
    const estimator = new OnePassGmm({ moments, start: [0, 0], batchSize: 20 });
    rows.forEach((row) => estimator.update(...row));
    expectFigures(
      figures(estimator.read()),
      textbook(
        rows,
        rows.map(() => 1),
        0,
      ),
      1e-5,
    );
  });
});

it('RecursiveGmm follows its last root, but not from beyond its radius', () => {
  // The roots are 1 and −3, and a search from 0 finds 1.
  const conditions = { count: 100, mean: ([t]) => [(t - 1) * (t + 3)], covariance: () => [[1]] };
  const rootFrom = (latest, radius) => {
    const solver = new RecursiveGmm([0], { radius });
    solver.restore({ latest: [latest], latestWeight: [[1]] });
    return solver.refresh(conditions).params[0];
  };
  expect(rootFrom(-2.9, undefined)).toBeCloseTo(-3, 6);
  expect(rootFrom(-2.9, 2)).toBeCloseTo(1, 6);
  // This one starts inside and ends outside.
  expect(rootFrom(-1.9, 2)).toBeCloseTo(1, 6);
});
