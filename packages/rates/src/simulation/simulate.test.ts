import { Moments } from '@driftline/core';
import { UsageError } from '@driftline/schema';
import { describe, expect, it } from 'vitest';
import { defineModel, estimateRates, fitModel, modelNames } from '../index.ts';
import { createStepper, simulate } from './simulate.ts';

const DRAWS = 20_000;

/** The moments of one step from `start`, taken many times. */
function oneStep(options) {
  const stepper = createStepper(options);
  const moments = new Moments();
  for (let draw = 0; draw < DRAWS; draw++) {
    stepper.rate = options.start;
    moments.update(stepper.next());
  }
  return moments.read();
}

/** Within four standard errors. */
function expectMoments({ mean, variance, excessKurtosis }, expectedMean, expectedVariance) {
  expect(Math.abs(mean - expectedMean)).toBeLessThan(4 * Math.sqrt(variance / DRAWS));
  expect(Math.abs(variance / expectedVariance - 1)).toBeLessThan(4 * Math.sqrt((2 + excessKurtosis) / DRAWS));
}

describe('a step of a whole year has the closed-form mean and variance', () => {
  const kept = Math.exp(-2);
  const params = { alpha: 5, beta: 2, sigma: 1 };
  const cirVariance = (8 * (kept - kept ** 2) + 2.5 * (1 - kept) ** 2) / 2;

  it.each([
    ['vasicek', { model: 'vasicek', params }, (1 - kept ** 2) / 4],
    ['cir', { model: 'cir', params }, cirVariance],
    [
      'sub-stepped',
      { model: { drift: (r) => 2 * (5 - r), vol: Math.sqrt, positive: true }, substeps: 200 },
      cirVariance,
    ],
  ])('%s', (_, options, variance) => {
    expectMoments(oneStep({ ...options, start: 8, stepsPerYear: 1 }), 5 + 3 * kept, variance);
  });
});

it.each(['cir', 'ckls'])('%s keeps its mean where it touches zero, since nothing is floored', (model) => {
  const params = { alpha: 0.02, beta: 0.2, sigma: 0.3, gamma: model === 'ckls' ? 0.5 : undefined };
  const step = oneStep({ model, params, start: 0.02, stepsPerYear: 1, substeps: 100 });
  expectMoments(step, 0.02, (0.02 * 0.09 * -Math.expm1(-0.4)) / 0.4);
  expect(step.min).toBeGreaterThanOrEqual(0);
  expect(step.min).toBeLessThan(1e-6);
});

it('Student-t shocks keep the variance and fatten the tails, however many substeps there are', () => {
  const step = oneStep({ model: 'merton', params: { beta: 0 }, start: 5, degreesOfFreedom: 10 });
  expectMoments(step, 5, 1 / 252);
  expect(step.excessKurtosis).toBeCloseTo(1, 0);
});

it.each(modelNames)('%s gives one path for each seed, as an array or step by step', (model) => {
  const stepper = createStepper({ model, seed: 7 });
  const path = [...simulate({ model, seed: 7, length: 4 })];
  expect(path).toEqual([5, stepper.next(), stepper.next(), stepper.next()]);
  expect(path).not.toEqual([...simulate({ model, seed: 8, length: 4 })]);
});

it.each([
  [{ model: 'hull-white' }, 'unknown model "hull-white"'],
  [{ params: { gamma: 1 } }, 'unknown parameter "gamma"'],
  [{ params: { beta: NaN } }, 'beta is NaN'],
  [{ model: 'cir', start: -1 }, 'positive starting rate'],
  [{ degreesOfFreedom: 2 }, 'more than 2 degrees'],
  [{ stepsPerYear: 0 }, 'stepsPerYear is 0'],
  [{ length: 1.5 }, 'length is 1.5'],
  [{ model: defineModel({ defaults: {}, drift: (r) => 100 * r * r, vol: () => 1 }) }, 'explodes'],
  [{ model: 'cir', params: { beta: -1000, alpha: 0 } }, 'explodes'],
])('refuses %j', (options, message) => {
  const run = () => simulate({ length: 1000, ...options });
  expect(run).toThrow(UsageError);
  expect(run).toThrow(message);
});

describe("a fit's params", () => {
  const rates = simulate({ model: 'cir', params: { beta: 2 }, length: 5000 });

  it('are taken as they come, from fitModel or from an estimate', () => {
    const estimate = estimateRates(rates, { only: 'models' });
    for (const { params } of [fitModel(rates, { model: 'cir' }), estimate.models.cir]) {
      const plain = { alpha: params.alpha.value, beta: params.beta.value, sigma: params.sigma.value };
      expect(simulate({ model: 'cir', params, length: 50 })).toEqual(
        simulate({ model: 'cir', params: plain, length: 50 }),
      );
    }
  });

  it('name the one that is null', () => {
    expect(() => createStepper({ params: { alpha: null, beta: { value: 1 } } })).toThrow('alpha is null');
  });

  it('give levels of the rate under the shift that they were fitted with', () => {
    const { params } = fitModel(
      rates.map((rate) => rate - 6),
      { model: 'cir', shift: 6 },
    );
    const lowered = simulate({ model: 'cir', params, shift: 6, start: -1, length: 50 });
    const plain = simulate({
      model: 'cir',
      params: { ...params, alpha: params.alpha.value + 6 },
      length: 50,
    });
    lowered.forEach((rate, index) => expect(rate + 6).toBeCloseTo(plain[index], 9));
    expect(() => createStepper({ model: 'cir', shift: 6, start: -7 })).toThrow('positive starting rate');
  });
});
