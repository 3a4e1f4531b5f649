import { describe, expect, it } from 'vitest';
import { floorStudy } from './floor.ts';
import { missingStudy } from './missing.ts';
import { distancesFromBatch, errorAfterChange, methods, truths } from './online.ts';

describe('one pass', () => {
  it.each(Object.entries(truths))('ends near the batch maximum: %s', (_, truth) => {
    const { bins, stepwise } = distancesFromBatch(truth, 100_000, 1);
    expect(bins).toBeLessThan(0.01);
    expect(stepwise).toBeLessThan(2);
  });

  it.each(methods)('follows a change only with forgetting: %s', (method) => {
    expect(errorAfterChange(method, 40_000, 1, 2000)).toBeLessThan(0.2);
    expect(errorAfterChange(method, 40_000, 1)).toBeGreaterThan(0.5);
  });
});

it('recovers a floored rate where the plain fit is biased', () => {
  const { plain, floor, censoredShare } = floorStudy({ beta: 2, years: 200, stepsPerYear: 52 }, 40);
  expect(censoredShare).toBeCloseTo(1 / 3, 1);
  expect(Math.abs(floor.beta.mean - 2)).toBeLessThan(0.1);
  expect(Math.abs(floor.sigma.mean - 1)).toBeLessThan(0.01);
  expect(plain.beta.mean).toBeGreaterThan(2.4);
  expect(plain.sigma.mean).toBeLessThan(0.85);
});

describe.each(['mean score', 'hot deck'] as const)('%s', (method) => {
  it.each([
    ['linear', 0],
    ['logistic', 1],
  ] as const)('is unbiased and covers where complete cases are not: %s', (family, complete) => {
    const { coefficients } = missingStudy(method, { family, rows: 400, complete }, 400);
    const { truth, estimates, completeCases, coverage } = coefficients.at(-1)!;
    expect(Math.abs(estimates.mean - truth)).toBeLessThan(0.25 * estimates.sd);
    expect(Math.abs(completeCases.mean - truth)).toBeGreaterThan(0.75 * estimates.sd);
    expect(Math.abs(coverage - 0.95)).toBeLessThanOrEqual(0.03);
  });

  it('notes the bias of strata that are wide or of many dimensions, and only that', () => {
    const [fine, wide, deep] = [{ complete: 0 }, { complete: 0, donors: 500 }, { complete: 7 }].map(
      (strata) => missingStudy(method, { family: 'linear', rows: 2000, ...strata }, 10),
    );
    expect([fine.noted, wide.noted, deep.noted]).toEqual([0, 1, 1]);
    for (const { coefficients } of [wide, deep]) {
      const { truth, estimates, estimatedBias } = coefficients[1];
      expect(Math.abs(estimatedBias / (estimates.mean - truth) - 1)).toBeLessThan(0.5);
    }
  });
});
