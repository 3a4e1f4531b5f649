import { normalCdf, normalDensity } from '@driftline/core';
import { describeContract, expectFigures } from '@driftline/core/contract-suite';
import { fitGmm } from '@driftline/gmm';
import { describe, expect, it } from 'vitest';
import { simulate } from '../simulation/simulate.ts';
import { DensityMatching, FglsDrift, KernelGmm, Stanton } from './estimators.ts';
import { laggedColumns, moveColumns } from './rows.ts';

const options = { bandwidth: 0.4, points: [4.8, 5.3], stepsPerYear: 12 };
const quoted = (length) =>
  simulate({ length, params: { beta: 2 }, stepsPerYear: 12 }).map((rate) => Math.round(rate * 50) / 50);
const rowsOf = (columns) => Array.from(columns[0], (_, row) => columns.map((column) => column[row]));
const valuesOf = (curve) => curve.map((figure) => figure?.value ?? null);
const contract = { shortest: 100, stride: 20 };
const readOn = (estimator, columns) => {
  estimator.updateBatch(columns);
  return estimator.read();
};

const sumOf = (rows, weights, term) => rows.reduce((sum, row, index) => sum + weights[index] * term(row), 0);
const kernelAt = (point) => (row) => normalDensity((row[0] - point) / options.bandwidth);
const kernelMean = (rows, weights, point, term) =>
  sumOf(rows, weights, (row) => kernelAt(point)(row) * term(row)) / sumOf(rows, weights, kernelAt(point));

function leastSquares(rows, weights) {
  const meanOf = (term) => sumOf(rows, weights, term) / sumOf(rows, weights, () => 1);
  const [level, move] = [meanOf(([x]) => x), meanOf(([, d]) => d)];
  const pull = -meanOf(([x, d]) => (x - level) * d) / meanOf(([x]) => (x - level) ** 2);
  return { alpha: level + move / pull, beta: -12 * Math.log(1 - pull), pull };
}

describeContract('FglsDrift', {
  ...contract,
  create: () => new FglsDrift(options),
  sample: () => rowsOf(moveColumns(quoted(241))),
  figures: (reading) => reading && [reading.beta.value, ...valuesOf(reading.drift)],
  batch(rows, weights) {
    const plain = leastSquares(rows, weights);
    const square = ([x, d]) => (d - plain.pull * (plain.alpha - x)) ** 2;
    const total = sumOf(rows, weights, () => 1);
    const extra = (normalDensity(0) * weights.reduce((sum, w) => sum + w * w, 0)) / total;
    const pooled = sumOf(rows, weights, square) / total;
    const varianceAt = (x) =>
      (sumOf(rows, weights, (row) => kernelAt(x)(row) * square(row)) + extra * pooled) /
      (sumOf(rows, weights, kernelAt(x)) + extra);
    const { alpha, beta } = leastSquares(
      rows,
      rows.map(([x], row) => weights[row] / varianceAt(x)),
    );
    return [beta, ...options.points.map((point) => beta * (alpha - point))];
  },
  // The second step runs on coarser nodes.
  tolerance: 3e-4,
});

// Stanton's equations, as he prints them.
describe.each([
  { order: 1, weights: [1], divisor: 1 },
  { order: 2, weights: [4, -1], divisor: 2 },
  { order: 3, weights: [18, -9, 2], divisor: 6 },
])('order $order', ({ order, weights: byLag, divisor }) => {
  describeContract('Stanton', {
    ...contract,
    create: () => new Stanton({ ...options, order }),
    sample: () => rowsOf(moveColumns(quoted(243), order)),
    figures: (reading) => reading && valuesOf([...reading.drift, ...reading.vol]),
    batch(rows, weights) {
      const combined = (power) => (row) => byLag.reduce((sum, w, lag) => sum + w * row[lag + 1] ** power, 0);
      const curve = (power) =>
        options.points.map((z) => (12 * kernelMean(rows, weights, z, combined(power))) / divisor);
      return [...curve(1), ...curve(2).map(Math.sqrt)];
    },
    tolerance: 1e-7,
  });
});

describeContract('DensityMatching', {
  ...contract,
  create: () => new DensityMatching(options),
  sample: () => rowsOf(moveColumns(quoted(241))),
  figures: (reading) => reading?.variance ?? null,
  // A line times a Gaussian has a closed integral.
  batch(rows, weights) {
    const { alpha, beta } = leastSquares(rows, weights);
    const h = options.bandwidth;
    return options.points.map((y) => {
      const flow = sumOf(
        rows,
        weights,
        ([x]) => (alpha - x) * normalCdf((y - x) / h) + h * normalDensity((y - x) / h),
      );
      return (2 * beta * flow * h) / sumOf(rows, weights, kernelAt(y));
    });
  },
  tolerance: 1e-3,
});

/** C1 under each instrument, and C2 at lag 3, row by row in the paper's own α and β. */
function directGmm(rows, instruments, weights) {
  const moments = ([x, d, earlier], [alpha, beta]) => {
    const kept = Math.exp(-beta / 12);
    const error = d - (1 - kept) * (alpha - x);
    return [...instruments.map((at) => at([x]) * error), d * earlier + 0.5 * kept ** 2 * (1 - kept) * d * d];
  };
  const { alpha, beta } = leastSquares(rows, weights ?? rows.map(() => 1));
  return fitGmm(rows, { moments, start: [alpha, beta], weights });
}

describeContract('KernelGmm', {
  ...contract,
  create: () => new KernelGmm({ ...options, levels: 4, blend: 0.6 }),
  sample: () => rowsOf(laggedColumns(quoted(241))),
  figures: (reading) =>
    reading?.fit.ok
      ? [reading.fit.beta.value, reading.fit.beta.se, reading.fit.j, ...valuesOf(reading.drift)]
      : null,
  batch(rows, weights) {
    const total = sumOf(rows, weights, () => 1);
    const levels = rows.map(([x]) => x).sort((a, b) => a - b);
    const centres = [1, 3, 5, 7].map((eighths) =>
      levels.find((z) => sumOf(rows, weights, ([x]) => +(x <= z)) >= (total * eighths) / 8),
    );
    const {
      params: [alpha, beta],
      se,
      j,
    } = directGmm(rows, centres.map(kernelAt), weights);
    const left = ([x, d]) => d + 0.6 * Math.expm1(-beta / 12) * (alpha - x);
    const drift = options.points.map(
      (z) => 0.6 * beta * (alpha - z) + 12 * kernelMean(rows, weights, z, left),
    );
    return [beta, se[1], j, ...drift];
  },
  tolerance: 1e-4,
});

describe('KernelGmm', () => {
  const columns = laggedColumns(quoted(6000));
  const slow = laggedColumns(simulate({ length: 20_000, stepsPerYear: 12 }));

  it.each([
    { kernel: 'flat', bandwidth: 1000 },
    { levels: 0, kernel: 'flat', bandwidth: 1000 },
  ] as const)('is plain GMM at a = 1 with a flat kernel: %o', (flat) => {
    const { fit, drift } = readOn(new KernelGmm({ ...options, ...flat, blend: 1 }), slow);
    const {
      params: [alpha, beta],
      se,
    } = directGmm(rowsOf(slow), [() => 1]);
    expectFigures([fit.alpha.value, fit.beta.value, fit.beta.se, fit.df], [alpha, beta, se[1], 0], 1e-4);
    expectFigures(
      valuesOf(drift),
      options.points.map((z) => beta * (alpha - z)),
      1e-4,
    );
  });

  it.each(['local-constant', 'local-linear', 'gasser-muller'] as const)(
    "is Stanton's estimator at a = 0: %s",
    (weighting) => {
      const stanton = readOn(new Stanton({ ...options, weighting }), columns.slice(0, 2));
      const nearly = readOn(new KernelGmm({ ...options, weighting, blend: 1e-12 }), columns);
      expect(readOn(new KernelGmm({ ...options, weighting, blend: 0 }), columns).drift).toEqual(
        stanton.drift,
      );
      expectFigures(valuesOf(nearly.drift), valuesOf(stanton.drift), 1e-9);
    },
  );

  it('shows that C2 alone barely identifies β', () => {
    const [plain, weighted] = [0, 10].map(
      (levels) => readOn(new KernelGmm({ stepsPerYear: 12, levels }), slow).fit,
    );
    expect(plain.beta.se).toBeGreaterThan(5 * weighted.beta.se);
    expect(Math.abs(weighted.beta.value - 0.5)).toBeLessThan(3 * weighted.beta.se);
  });

  it('picks a high blend for a line that goes on holding, and none for one that stops', () => {
    const wide = { bandwidth: 1, stepsPerYear: 12 };
    expect(KernelGmm.chooseBlend(slow, wide)).toBeGreaterThan(0.8);
    const [levels, moves, earlier] = slow;
    const released = moves.map((move, row) => (row < 10_000 ? move : move - 0.04 * (5 - levels[row])));
    expect(KernelGmm.chooseBlend([levels, released, earlier], wide)).toBe(0);
  });

  it('picks the same blend wherever the ticks fall, however wide the kernel', () => {
    const [levels, moves, earlier] = slow;
    // Reversion halves midway, so that neither 0 nor 1 is best.
    const eased = moves.map((move, row) => (row < 10_000 ? move : move - 0.02 * (5 - levels[row])));
    const [blend, shifted] = [0, 1].map((ticks) => {
      const quotes = levels.map((level) => (Math.round(level * 10) + ticks) / 10);
      return KernelGmm.chooseBlend([quotes, eased, earlier], { bandwidth: 40 });
    });
    expect(blend * (1 - blend)).toBeGreaterThan(0);
    expect(shifted).toBeCloseTo(blend, 6);
  });

  it('says why it has no fit', () => {
    expect(readOn(new KernelGmm(), laggedColumns(quoted(12))).fit).toMatchObject({ reason: 'too-few-rows' });
  });
});

describe('on long paths', () => {
  const points = [4.5, 5.5];
  const coarse = simulate({ length: 200_000, params: { beta: 3 }, stepsPerYear: 12 });

  it("each of Stanton's orders removes more of the error from the step's length", () => {
    const errors = [1, 2, 3].map((order) => {
      const stanton = new Stanton({
        order,
        points,
        stepsPerYear: 12,
        bandwidth: 0.2,
        weighting: 'local-linear',
      });
      const { drift } = readOn(stanton, moveColumns(coarse, order));
      return Math.abs((drift[0].value - drift[1].value) / 3 - 1);
    });
    expect(errors[0]).toBeGreaterThan(0.1);
    expect(errors[1]).toBeLessThan(0.04);
    expect(errors[2]).toBeLessThan(0.02);
  });

  it("density matching recovers CIR's vol", () => {
    const rates = simulate({ model: 'cir', length: 100_000, stepsPerYear: 12 });
    const { vol } = readOn(
      new DensityMatching({ points: [4, 5, 6.5], stepsPerYear: 12, drift: 'fgls' }),
      moveColumns(rates),
    );
    expectFigures(
      valuesOf(vol),
      [4, 5, 6.5].map((rate) => 0.45 * Math.sqrt(rate)),
      0.04,
    );
  });

  it('the boundary kernel removes the error of density matching near an edge', () => {
    // Even levels on [0, 1] under the drift ½ − r are stationary when σ² = r(1 − r).
    const levels = Float64Array.from({ length: 2000 }, (_, row) => (row + 0.5) / 2000);
    const columns = [levels, levels.map((level) => 0.5 - level)];
    const [plain, corrected] = [undefined, { lower: 0, upper: 1 }].map((edges) => {
      const settings = {
        kernel: 'paper',
        bandwidth: 0.2,
        points: [0.05, 0.5],
        drift: (r) => 0.5 - r,
        edges,
      } as const;
      return readOn(new DensityMatching(settings), columns).variance;
    });
    expectFigures(corrected, [0.05 * 0.95, 0.25], 1e-3);
    expect(plain[0]).toBeGreaterThan(2 * corrected[0]);
  });
});

it('names a bad option, and a row of the wrong length', () => {
  expect(() => new Stanton({ order: 4 })).toThrow('order must be 1, 2 or 3, not 4');
  expect(() => new KernelGmm({ blend: NaN })).toThrow(/blend/);
  expect(() => new FglsDrift({ bandwidth: 0 })).toThrow(/bandwidth/);
  expect(() => new Stanton({ order: 2 }).update(5, 0.1)).toThrow(/row of 2 numbers/);
});

it.each([1, 0.01])('says why there is no GMM fit to a rate that rises by %d at every step', (move) => {
  const rates = Array.from({ length: 200 }, (_, step) => step * move);
  const { fit } = readOn(new KernelGmm(), laggedColumns(rates));
  expect(fit).toMatchObject({ ok: false, message: expect.stringContaining('every move is the same') });
});
