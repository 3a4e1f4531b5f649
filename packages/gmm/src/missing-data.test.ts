import { normalDensity } from '@driftline/core';
import { expectFigures } from '@driftline/core/contract-suite';
import { describe, expect, it } from 'vitest';
import { fitMissingEmpirical, fitMissingParametric, ratioInterval } from './index.ts';
import oracle from './oracle.json';

// Values of mean 1 and variance 1, each seen with probability logistic(−0.5 + 1.2x).
const sample = { observed: oracle.observed, missing: oracle.missing };
const logistic = (z) => 1 / (1 + Math.exp(-z));
const givenSlope = (x, [intercept]) => logistic(intercept + 1.2 * x);
const freeSlope = (x, [intercept, slope]) => logistic(intercept + slope * x);

it("the parametric likelihood matches R's integrate and optim", () => {
  const fit = fitMissingParametric(sample, {
    response: givenSlope,
    density: (x, [, mean, sd]) => normalDensity((x - mean) / sd) / sd,
    range: ([, mean, sd]) => [mean - 10 * sd, mean + 10 * sd],
    start: [0, 0, 2],
  });
  const { params, se, logLikelihood } = oracle.parametric;
  expectFigures([...fit.params, ...fit.se, fit.logLikelihood], [...params, ...se, logLikelihood], 1e-5);
});

describe('the empirical likelihood', () => {
  it('with a given slope is inverse-probability weighting, and undoes the bias of the observed mean', () => {
    const fit = fitMissingEmpirical(sample, { response: givenSlope, start: [0] });
    const weights = sample.observed.map((x) => 1 / (400 * givenSlope(x, fit.params)));
    expectFigures(fit.probabilities, weights, 1e-6);
    expect(fit.params[2]).toBeCloseTo(
      sample.observed.reduce((sum, x, row) => sum + weights[row] * x, 0),
      4,
    );
    expect(fit.identifiedBy).toBe('given-response');

    const { low, high } = ratioInterval(fit.likelihood, fit, 2);
    expect(low).toBeLessThan(1);
    expect(high).toBeGreaterThan(1);
    expect(sample.observed.reduce((a, b) => a + b) / sample.observed.length).toBeGreaterThan(high);
  });

  it('with an auxiliary moment finds the slope too, as R does', () => {
    const fit = fitMissingEmpirical(sample, {
      response: freeSlope,
      start: [0, 0.5],
      auxiliary: (x) => [x * x - 2],
    });
    const { params, se, logLikelihood } = oracle.auxiliary;
    expectFigures(
      [...fit.params.slice(0, 3), ...fit.se.slice(0, 3), fit.logLikelihood],
      [...params, ...se, logLikelihood],
      1e-3,
    );
    expect(fit.identifiedBy).toBe('auxiliary-moments');
  });

  it('declines a free slope that nothing identifies, and refuses bad input', () => {
    expect(fitMissingEmpirical(sample, { response: freeSlope, start: [0, 1] }).reason).toBe('unidentified');
    expect(() =>
      fitMissingEmpirical({ observed: [1, NaN], missing: 1 }, { response: givenSlope, start: [0] }),
    ).toThrow('row 1');
  });
});
