import { seededRandom } from '@driftline/core';
import { describeContract, expectFigures } from '@driftline/core/contract-suite';
import { describe, expect, it } from 'vitest';
import {
  empiricalLikelihood,
  empiricalRatio,
  fitEmpiricalLikelihood,
  maximiseLikelihood,
  profileLikelihood,
  ratioInterval,
  Refit,
} from './index.ts';
import oracle from './oracle.json';

describe('profile likelihood', () => {
  const n = oracle.y.length;
  const mean = oracle.y.reduce((a, b) => a + b) / n;
  const variance = oracle.y.reduce((sum, y) => sum + (y - mean) ** 2, 0) / n;
  const normal = ([mu, sigma]) =>
    oracle.y.reduce((sum, y) => sum - Math.log(sigma) - ((y - mu) / sigma) ** 2 / 2, 0);
  const fit = maximiseLikelihood(normal, [-20, 0.1]);

  it("finds a normal sample's maximum and errors from a poor start", () => {
    const sd = Math.sqrt(variance);
    expectFigures([...fit.params, ...fit.se], [mean, sd, sd / Math.sqrt(n), sd / Math.sqrt(2 * n)], 1e-5);
  });

  it("gives the mean's closed-form profile and ratio interval", () => {
    expect(profileLikelihood(normal, fit, 0)(mean + 0.3)).toBeCloseTo(
      (-n / 2) * (Math.log(variance + 0.09) + 1),
      6,
    );
    const half = Math.sqrt(variance * Math.expm1(3.841458820694124 / n));
    const { low, high } = ratioInterval(normal, fit, 0);
    expectFigures([low, high], [mean - half, mean + half], 1e-6);
  });

  it('leaves an end open where the likelihood levels off', () => {
    const levelling = ([t]) => (t > 0 ? -(t * t) / (2 + t * t) : -(t * t) / 2);
    expect(ratioInterval(levelling, maximiseLikelihood(levelling, [0.3]), 0)).toEqual({
      low: expect.closeTo(-1.96, 3),
      high: null,
    });
  });

  it('gives no estimate on a ridge, on an endless slope or from outside the domain', () => {
    expect(maximiseLikelihood(([a, b]) => normal([a + b, 1]), [1, 1]).reason).toBe('unidentified');
    expect(maximiseLikelihood(([a]) => a, [1]).ok).toBe(false);
    expect(maximiseLikelihood(normal, [1, -1]).reason).toBe('not-finite');
  });
});

describe('empirical likelihood', () => {
  const ratioAt = (mean) => empiricalRatio([1, 2, 3].map((x) => [x - mean]));

  it('for the mean of 1, 2, 3 is 0 at 2 and 1.2603 at 2.5', () => {
    expect(ratioAt(2).statistic).toBeCloseTo(0, 12);
    expect(ratioAt(2.5).statistic).toBeCloseTo(1.2603, 4);
    const [p1, p2, p3] = ratioAt(2.5).probabilities;
    expectFigures([p1 + p2 + p3, p1 + 2 * p2 + 3 * p3], [1, 2.5], 1e-9);
    expect(ratioAt(2.9999).feasible).toBe(true);
  });

  it('is infeasible outside the hull and on its boundary', () => {
    for (const mean of [4, 3, 1, -1e9]) expect(ratioAt(mean)).toEqual({ feasible: false });
    expect(
      empiricalRatio([
        [1, -0.5],
        [-0.5, 1],
        [1, 1],
      ]),
    ).toEqual({ feasible: false });
    expect(
      empiricalRatio([
        [1, 0],
        [-2, 0],
        [0.5, 1],
        [0, 2],
      ]),
    ).toEqual({ feasible: false });
  });

  it("matches R's estimate, test and ratio interval", () => {
    const moments = (x, [theta]) => [x - theta, x * x - 2 * theta * theta];
    const fit = fitEmpiricalLikelihood(oracle.draws, { moments, start: [100] });
    const { low, high } = ratioInterval(empiricalLikelihood(oracle.draws, { moments }), fit, 0);
    expectFigures([fit.params[0], fit.statistic, low, high], Object.values(oracle.empirical), 1e-5);
    expect(fit.df).toBe(1);
  });

  it('says so when no parameter is feasible', () => {
    const fit = fitEmpiricalLikelihood(oracle.draws, {
      moments: (x, [theta]) => [x - theta, x * x + 1],
      start: [1],
    });
    expect(fit.reason).toBe('infeasible');
  });

  it('profiles out a nuisance parameter: an unconstrained variance leaves the interval of the mean alone', () => {
    const { normal } = seededRandom(1);
    const values = Array.from({ length: 60 }, normal);
    const [alone, joint] = [
      { moments: (x, [mu]) => [x - mu], start: [1] },
      { moments: (x, [mu, v]) => [x - mu, (x - mu) ** 2 - v], start: [1, 2] },
    ].map((model) =>
      Object.values(
        ratioInterval(empiricalLikelihood(values, model), fitEmpiricalLikelihood(values, model), 0),
      ),
    );
    expectFigures(joint, alone, 1e-5);
  });
});

describeContract('empirical likelihood under Refit', {
  create: () =>
    new Refit((rows, weights) =>
      fitEmpiricalLikelihood(rows, { moments: ([x], [mu]) => [x - mu], start: [0], weights }),
    ),
  sample: ({ normal }) => Array.from({ length: 60 }, () => [normal()]),
  figures: (fit) => (fit.ok ? [fit.params[0]] : null),
  batch: (rows, weights) => [
    rows.reduce((sum, [x], row) => sum + weights[row] * x, 0) / weights.reduce((a, b) => a + b),
  ],
  tolerance: 1e-4,
  shortest: 3,
});
