import { normalDensity } from '@driftline/core';
import { describeContract, expectFigures } from '@driftline/core/contract-suite';
import { describe, expect, it } from 'vitest';
import { fitMissingEmpirical, fitMissingParametric, ratioInterval, Refit } from './index.ts';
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
    expect(fit.params[1]).toBeCloseTo(
      sample.observed.reduce((sum, x, row) => sum + weights[row] * x, 0),
      4,
    );
    expect(fit.identifiedBy).toBe('given-response');

    const { low, high } = ratioInterval(fit.likelihood, fit, 1);
    expect(low).toBeLessThan(1);
    expect(high).toBeGreaterThan(1);
    expect(sample.observed.reduce((a, b) => a + b) / sample.observed.length).toBeGreaterThan(high);
  });

  it('with a slope of zero gives the mean of the observed values', () => {
    const fit = fitMissingEmpirical(sample, {
      response: (_, [intercept]) => logistic(intercept),
      start: [0],
    });
    expect(fit.params[1]).toBeCloseTo(sample.observed.reduce((a, b) => a + b) / sample.observed.length, 6);
  });

  it('with an auxiliary moment finds the slope too, as R does', () => {
    const fit = fitMissingEmpirical(sample, {
      response: freeSlope,
      start: [0, 0.5],
      auxiliary: (x) => [x * x - 2],
    });
    const { params, se } = oracle.auxiliary;
    expectFigures([...fit.params.slice(0, 2), fit.responseRate], params, 1e-5);
    expectFigures(fit.se.slice(0, 2), se.slice(0, 2), 1e-3);
    expect(fit.identifiedBy).toBe('auxiliary-moments');
  });

  it('declines a free slope that nothing identifies, and refuses bad input', () => {
    expect(fitMissingEmpirical(sample, { response: freeSlope, start: [0, 1] }).reason).toBe('unidentified');
    expect(() =>
      fitMissingEmpirical({ observed: [1, NaN], missing: 1 }, { response: givenSlope, start: [0] }),
    ).toThrow('row 1');
  });
});

// A row is (seen, value). With one chance for all values, both likelihoods give the observed values' mean.
const sampleOf = (rows) => {
  const observed = rows.filter(([seen]) => seen).map(([, value]) => value);
  return { observed, missing: rows.length - observed.length };
};
const flat = (_, [intercept]) => logistic(intercept);
const fits = {
  empirical: (rows) => fitMissingEmpirical(sampleOf(rows), { response: flat, start: [0] }),
  parametric: (rows) =>
    fitMissingParametric(sampleOf(rows), {
      response: flat,
      density: (x, [, mean]) => normalDensity(x - mean),
      range: ([, mean]) => [mean - 10, mean + 10],
      start: [0, 0],
    }),
};
for (const [name, fit] of Object.entries(fits)) {
  describeContract(`the ${name} missing-data likelihood under Refit`, {
    create: () => new Refit(fit),
    sample: ({ normal, uniform }) => Array.from({ length: 60 }, () => [Number(uniform() < 0.6), normal()]),
    figures: (reading) => (reading.ok ? reading.params : null),
    // These likelihoods take no weights, so forgetting does not apply.
    batch: (rows) => {
      const { observed, missing } = sampleOf(rows);
      return [Math.log(observed.length / missing), observed.reduce((a, b) => a + b) / observed.length];
    },
    tolerance: 1e-5,
    shortest: 20,
    stride: 5,
  });
}
