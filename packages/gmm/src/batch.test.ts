import { seededRandom } from '@driftline/core';
import { describeContract, expectFigures } from '@driftline/core/contract-suite';
import { describe, expect, it } from 'vitest';
import { rowConditions } from './batch.ts';
import { fitGee, fitGmm, nestedTest, Refit, waldTest } from './index.ts';
import oracle from './oracle.json';

const rows = oracle.x.map((x, row) => [x, oracle.y[row]]);
const curved = ([x, y], [a, b]) => [1, x, x * x].map((instrument) => instrument * (y - Math.exp(a + b * x)));
const start = [0.1, 0.1];

describe('fitGmm', () => {
  describe.each([
    ['white', 0],
    ['hac', 4],
  ])('with a %s covariance', (kind, lags) => {
    it.each(['two-step', 'iterated', 'cue'])("matches R's gmm: %s", (method) => {
      const fit = fitGmm(rows, { moments: curved, start, method, lags });
      const { params, se, j } = oracle[kind][method];
      expectFigures(fit.params, params, 2e-6);
      expectFigures([...fit.se, fit.j], [...se, j], 2e-6);
      expect(fit).toMatchObject({ df: 1, rank: 3 });
    });
  });

  it('gives the same for a moment given twice, and reports the rank', () => {
    const once = fitGmm(rows, { moments: curved, start });
    const twice = fitGmm(rows, {
      moments: (row, params) => [...curved(row, params), curved(row, params)[1]],
      start,
    });
    expectFigures([...twice.params, ...twice.se, twice.j], [...once.params, ...once.se, once.j], 1e-6);
    expect(twice).toMatchObject({ rank: 3, df: 1 });
    expect(twice.conditionNumber).toBeLessThan(100);
  });

  it("does not depend on the moments' units, and neither does the condition number", () => {
    const plain = fitGmm(rows, { moments: curved, start });
    const scaled = fitGmm(rows, {
      moments: (row, params) => curved(row, params).map((value, k) => value * 1e6 ** k),
      start,
    });
    const figures = (fit) => [...fit.params, fit.j, fit.conditionNumber];
    expectFigures(figures(scaled), figures(plain), 1e-6);
  });

  it('gives sandwich errors and a valid J under a poor weight', () => {
    const weight = [
      [1, 0, 0],
      [0, 0.01, 0],
      [0, 0, 100],
    ];
    const poor = fitGmm(rows, { moments: curved, start, method: 'one-step', weight });
    expect(poor.se[1]).toBeGreaterThan(1.2 * oracle.white.iterated.se[1]);
    expect(poor.j).toBeCloseTo(oracle.white.iterated.j, 1);
  });

  it.each([
    ['too-few-rows', rows.slice(0, 3), curved],
    ['not-finite', rows, (row, [a, b]) => curved(row, [Math.log(-a), b])],
    ['singular', rows, (row, params) => [1, 2].map((factor) => factor * curved(row, params)[0])],
    ['unidentified', rows, (row, [a, b]) => curved(row, [a + b, 0.8])],
  ])('says %s, and gives no parameters', (reason, some, moments) => {
    expect(fitGmm(some, { moments, start })).toEqual({ ok: false, reason, message: expect.any(String) });
  });

  it('says so when it runs out of steps, or when the equations have no root', () => {
    expect(fitGmm(rows, { moments: curved, start, maxIterations: 2 }).reason).toBe('not-converged');
    expect(fitGmm(rows, { moments: ([, y], [a]) => [y + a * a], start: [1] }).ok).toBe(false);
  });
});

describe('nested tests', () => {
  const conditions = rowConditions(rows, curved);
  const fit = fitGmm(rows, { moments: curved, start });

  it("give Wald's statistic as the squared t-ratio", () => {
    const { params, se } = oracle.white.iterated;
    const test = waldTest(fit, ([, b]) => [b - 0.7]);
    expect(test.statistic).toBeCloseTo(((params[1] - 0.7) / se[1]) ** 2, 3);
    expect(test.df).toBe(1);
  });

  it('agree with each other when the moments are linear', () => {
    const line = ([x, y], [a, b]) => [1, x, x * x].map((instrument) => instrument * (y - a - b * x));
    const wide = fitGmm(rows, { moments: line, start });
    const nested = nestedTest(rowConditions(rows, line), wide, { start: [1], embed: ([a]) => [a, 1.2] });
    expect(nested.statistic).toBeCloseTo(waldTest(wide, ([, b]) => [b - 1.2]).statistic, 4);
  });

  it('keep the true slope and reject a false one', () => {
    const pValueAt = (slope) =>
      nestedTest(conditions, fit, { start: [1], embed: ([a]) => [a, slope] }).pValue;
    expect(pValueAt(0.8)).toBeGreaterThan(0.5);
    expect(pValueAt(0.5)).toBeLessThan(1e-6);
  });
});

describe('fitGee', () => {
  const counts = oracle.x.map((x, row) => [x, oracle.counts[row], Math.floor(row / 5)]);
  const moments = (row, params) => curved(row, params).slice(0, 2);

  it.each([
    ['white', {}],
    ['hac', { lags: 4 }],
    ['clustered', { cluster: (row) => row[2] }],
  ])("matches R's Poisson regression with %s sandwich errors", (kind, dependence) => {
    const fit = fitGee(counts, { moments, start, ...dependence });
    expectFigures([...fit.params, ...fit.se], [...oracle.gee.params, ...oracle.gee[kind]], 1e-6);
    expect(fit).toMatchObject({ j: 0, df: 0, pValue: null });
  });

  it('refuses surplus equations and bad weights', () => {
    expect(() => fitGee(rows, { moments: curved, start })).toThrow('3 equations for 2 parameters');
    expect(() => fitGee(rows, { moments, start, weights: rows.map((_, row) => 2 - row) })).toThrow('row 3');
  });
});

describeContract('GEE under Refit', {
  create: () =>
    new Refit((some, weights) =>
      fitGee(some, { moments: ([y], [log]) => [y - Math.exp(log)], start: [0], weights }),
    ),
  sample: (random) => Array.from({ length: 120 }, () => [1 + random.uniform()]),
  figures: (fit) => (fit.ok ? [fit.params[0]] : null),
  batch: (some, weights) => [
    Math.log(some.reduce((sum, [y], row) => sum + weights[row] * y, 0) / weights.reduce((a, b) => a + b)),
  ],
  shortest: 2,
});

it('Refit keeps only the latest rows', () => {
  const kept = new Refit((some) => some.flat(), { latest: 3 });
  const { uniform } = seededRandom(1);
  const values = Array.from({ length: 20 }, uniform);
  values.forEach((value) => kept.update(value));
  expect(kept.read()).toEqual(values.slice(-3));
});
