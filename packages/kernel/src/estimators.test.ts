import { seededRandom } from '@driftline/core';
import { describeContract, expectFigures } from '@driftline/core/contract-suite';
import { describe, expect, it } from 'vitest';
import { KernelDensity, LocalRegression } from './estimators.ts';
import { KernelMoments } from './kernel-moments.ts';
import { kernelNames, kernels } from './kernels.ts';

const bandwidth = 0.5;
const points = [-0.8, 0, 0.35, 1];
const sum = (terms) => terms.reduce((a, b) => a + b, 0);
const pairs = (random, length = 200) =>
  Array.from({ length }, () => {
    const x = random.normal();
    return [x, Math.sin(x) / 2 + Math.exp(x / 3) * random.normal()];
  });
const columnsOf = (rows) => rows[0].map((_, field) => Float64Array.from(rows, (row) => row[field]));

/** Kernel-weighted sums over the rows themselves: `total((gap, y) => …)`. */
const around =
  (point, rows, weights, kernel = kernels.gaussian) =>
  (term) =>
    sum(rows.map(([x, y], row) => weights[row] * kernel.at((x - point) / bandwidth) * term(x - point, y)));

const direct = {
  'local-constant': (total) => total((_, y) => y * y) / total(() => 1),
  'local-linear'(total) {
    const [s0, s1, s2] = [0, 1, 2].map((power) => total((u) => u ** power));
    return (s2 * total((_, y) => y * y) - s1 * total((u, y) => u * y * y)) / (s0 * s2 - s1 * s1);
  },
  // Bisects the slope's score equation.
  'log-linear'(total) {
    const height = (slope) => total((u, y) => y * y * Math.exp(-slope * u)) / total(() => 1);
    let [low, high] = [-20, 20];
    while (high - low > 1e-7) {
      const slope = (low + high) / 2;
      const scale = height(slope);
      if (total((u, y) => u * ((y * y * Math.exp(-slope * u)) / scale - 1)) > 0) low = slope;
      else high = slope;
    }
    return height(low);
  },
};

describeContract('KernelDensity', {
  create: () => new KernelDensity({ bandwidth, points }),
  sample: (random) => pairs(random).map(([x]) => [x]),
  figures: (reading) => reading?.density ?? null,
  batch: (rows, weights) =>
    points.map((point) => around(point, rows, weights)(() => 1) / bandwidth / sum(weights)),
  tolerance: 1e-4,
});

describeContract('KernelDensity with its own bandwidth and points', {
  create: () => new KernelDensity(),
  sample: (random) => pairs(random).map(([x]) => [x / 4 + random.uniform()]),
  figures: (reading) => reading && [reading.points[40] - reading.points[0]],
  batch: (rows) => [Math.max(...rows.flat()) - Math.min(...rows.flat())],
  offset: { shift: ([x], by) => [x + by], unchanged: [0] },
  shortest: 2,
});

for (const [smoother, fit] of Object.entries(direct)) {
  describeContract(`LocalRegression, ${smoother},`, {
    create: () => new LocalRegression({ smoother, power: 2, bandwidth, points }),
    sample: pairs,
    figures: (reading) => reading?.fits.map((each) => each?.value ?? null) ?? null,
    batch: (rows, weights) => points.map((point) => fit(around(point, rows, weights))),
    tolerance: 1e-3,
    shortest: 20,
    stride: 5,
  });
}

const momentsOf = (reading) => reading && [...reading.density, ...reading.mean, ...reading.meanSquare];
const directMoments = (rows, weights) =>
  [0, 1, 2].flatMap((power) =>
    points.map((point) => {
      const total = around(point, rows, weights);
      return total((_, y) => y ** power) / (power ? total(() => 1) : bandwidth * sum(weights));
    }),
  );

describeContract('KernelMoments', {
  create: () => new KernelMoments({ bandwidth, points }),
  sample: pairs,
  figures: momentsOf,
  batch: directMoments,
  tolerance: 1e-6,
  shortest: 3,
});

describe('a batch long enough for KernelMoments to bin', () => {
  const rows = [...pairs(seededRandom(2), 20_000), [1e9, 1]];

  it('agrees with direct sums', () => {
    const estimator = new KernelMoments({ bandwidth, points });
    estimator.updateBatch(columnsOf(rows));
    expectFigures(
      momentsOf(estimator.read()),
      directMoments(
        rows,
        rows.map(() => 1),
      ),
      1e-4,
    );
  });

  it.each([
    [NaN, 0],
    [-Infinity, 0],
    [0, NaN],
    [1e9, Infinity],
  ])('is refused whole for the row %d, %d', (...bad) => {
    const estimator = new KernelMoments({ bandwidth, points });
    expect(() => estimator.updateBatch(columnsOf(rows.with(777, bad)))).toThrow(/row 777/);
    expect(estimator.read()).toBeNull();
  });
});

describe.each(kernelNames)('the density under the %s kernel', (kernel) => {
  const even = Float64Array.from({ length: 1000 }, (_, row) => row / 999);
  const densityOfEven = (edges) => {
    const estimator = new KernelDensity({ kernel, bandwidth: 0.1, points: [-0.01, 0, 0.03, 0.5, 1], edges });
    estimator.updateBatch([even]);
    return estimator.read().density;
  };

  it('is within 1% of direct sums', () => {
    const rows = pairs(seededRandom(3), 5000).map(([x]) => [x]);
    const estimator = new KernelDensity({ kernel, bandwidth, points });
    estimator.updateBatch(columnsOf(rows));
    const ratios = estimator.read().density.map(
      (value, index) =>
        (value * bandwidth * rows.length) /
        around(
          points[index],
          rows,
          rows.map(() => 1),
          kernels[kernel],
        )(() => 1),
    );
    expectFigures(ratios, [1, 1, 1, 1], 0.01);
  });

  it('is near 1 at the declared edges of even points, and a half at undeclared ones', () => {
    expectFigures(densityOfEven({ lower: 0, upper: 1 }), [0, 1, 1, 1, 1], 0.03);
    expect(densityOfEven({ lower: 0 })[4]).toBeCloseTo(0.5, 1);
  });
});

describe('LocalRegression', () => {
  it('has standard errors that match the scatter of its fits', () => {
    const random = seededRandom(4);
    const fits = Array.from({ length: 400 }, () => {
      const estimator = new LocalRegression({ bandwidth, points: [1] });
      estimator.updateBatch(columnsOf(pairs(random, 400)));
      return estimator.read().fits[0];
    });
    const mean = sum(fits.map(({ value }) => value)) / fits.length;
    const ratio = sum(fits.map(({ se }) => se ** 2)) / sum(fits.map(({ value }) => (value - mean) ** 2));
    expect(Math.abs(Math.sqrt(ratio) - 1)).toBeLessThan(0.1);
  });

  it('gives null out of reach, and where a log-linear likelihood has no maximum', () => {
    const estimator = new LocalRegression({ smoother: 'log-linear', bandwidth, points: [0, 50] });
    estimator.updateBatch(
      columnsOf([
        [-0.5, 0],
        [0, 0],
        [0.4, 1],
        [0.5, 2],
      ]),
    );
    expect(estimator.read().fits).toEqual([null, null]);
  });

  it('reaches the log-linear maximum from a point that is far from nearly all the weight', () => {
    const rows = [
      [-0.26, 0.47],
      [2.59, 0.078],
    ];
    const estimator = new LocalRegression({ smoother: 'log-linear', power: 2, bandwidth, points: [0] });
    estimator.updateBatch(columnsOf(rows));
    // Two rows are fitted exactly, so log y² is the line through them.
    const expected = 0.47 ** 2 * (0.078 / 0.47) ** ((2 * 0.26) / 2.85);
    expect(estimator.read().fits[0].value / expected).toBeCloseTo(1, 3);
  });

  it.each([{ bandwidth: 0 }, { kernel: 'box' }, { smoother: 'spline' }, { power: 3 }, { points: [NaN] }])(
    'refuses %o',
    (options) => {
      expect(() => new LocalRegression(options)).toThrow(Object.keys(options)[0]);
    },
  );
});

it.each([{ lower: NaN }, { lower: 2, upper: 1 }])('refuses the edges %o', (edges) => {
  expect(() => new KernelDensity({ edges })).toThrow(/^edges must be/);
});

it.each(['bandwidth', 'points'])('names the %s that KernelMoments lacks', (name) => {
  expect(() => new KernelMoments({ bandwidth, points, [name]: undefined })).toThrow(`${name} must be given`);
});
