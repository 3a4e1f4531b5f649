import { describeContract } from '@driftline/core/contract-suite';
import { fitGmm } from '@driftline/gmm';
import { describe, expect, it } from 'vitest';
import { simulate } from '../simulation/simulate.ts';
import { defineModel, fitModel, ModelGmm, modelNames, models } from '../index.ts';

const rowsOf = (rates) => Array.from(rates.slice(1), (rate, index) => [rates[index], rate - rates[index]]);
const figuresOf = (fit) => Object.values(fit.params);

/** CIR's exact conditional moments as textbooks write them, on single rows. */
const exactCir =
  (step) =>
  ([x, d], [alpha, beta, sigma]) => {
    const kept = Math.exp(-beta * step);
    const e = x + d - alpha - (x - alpha) * kept;
    const v = e * e - (sigma ** 2 / beta) * (x * (kept - kept ** 2) + (alpha / 2) * (1 - kept) ** 2);
    return [e, e * x, v, v * x];
  };

/** Parameters within 0.02 standard errors, errors and J within 1%. */
function expectSameFit(fit, batch) {
  figuresOf(fit).forEach(({ value, se }, index) => {
    expect(Math.abs(value - batch.params[index])).toBeLessThan(0.02 * batch.se[index]);
    expect(Math.abs(se / batch.se[index] - 1)).toBeLessThan(0.01);
  });
  expect(Math.abs(fit.j - batch.j)).toBeLessThanOrEqual(0.01 * Math.max(batch.j, 0.1));
  expect(fit.df).toBe(batch.df);
}

describeContract('ModelGmm', {
  create: () => new ModelGmm({ model: 'cir', stepsPerYear: 12, gmm: 'iterated' }),
  sample: () => rowsOf(simulate({ model: 'cir', params: { beta: 2 }, stepsPerYear: 12, length: 401 })),
  figures: (fit) => (fit.ok ? [...figuresOf(fit).flatMap(({ value, se }) => [value, se]), fit.j] : null),
  batch: (rows, weights) => {
    const { params, se, j } = fitGmm(rows, { moments: exactCir(1 / 12), start: [5, 2, 0.45], weights });
    return [...params.flatMap((value, index) => [value, se[index]]), j];
  },
  // About 0.01 of the smallest standard error.
  tolerance: 2e-4,
  shortest: 60,
  stride: 10,
});

describe('a fit from the lattice equals one on single rows', () => {
  it.each(modelNames)('%s', (name) => {
    const model = models[name];
    const rates = simulate({ model, length: 2000, stepsPerYear: 52, substeps: 4 });
    const driftPowers = { merton: [0], dothan: [0], cox: [0], constantinides: [0, 1, 2] }[name] ?? [0, 1];
    const names = Object.keys(model.defaults);
    const moments = ([x, d], theta) => {
      const params = Object.fromEntries(names.map((param, index) => [param, theta[index]]));
      const e = d - model.drift(x, params) / 52;
      const v = e * e - model.variance(x, params) / 52;
      return [...driftPowers.map((power) => e * x ** power), v, v * x];
    };
    const batch = fitGmm(rowsOf(rates), { moments, start: Object.values(model.defaults), warm: true });
    expectSameFit(fitModel(rates, { model: name, stepsPerYear: 52, moments: 'euler' }), batch);
  });

  it('when continuously updated', () => {
    const rates = simulate({ model: 'courtadon', length: 2000, stepsPerYear: 52, substeps: 4 });
    const batch = fitGmm(rowsOf(rates), { moments: exactCir(1 / 52), start: [5, 0.5, 0.45], method: 'cue' });
    expectSameFit(fitModel(rates, { model: 'cir', stepsPerYear: 52, gmm: 'cue' }), batch);
    expect(batch.j).toBeLessThan(fitModel(rates, { model: 'cir', stepsPerYear: 52, gmm: 'iterated' }).j);
  });

  it.each([1, 2, 3])('for a rate that all but touches zero (seed %i)', (seed) => {
    const rates = simulate({
      model: 'cir',
      params: { alpha: 1, beta: 1, sigma: 1.5 },
      start: 1,
      length: 5000,
      seed,
    });
    expect(Math.min(...rates)).toBeLessThan(1e-3);
    const moments = ([x, d], [alpha, beta, sigma, gamma]) => {
      const e = d - (beta * (alpha - x)) / 252;
      const v = e * e - (sigma ** 2 * x ** (2 * gamma)) / 252;
      return [e, e * x, v, v * x];
    };
    expectSameFit(
      fitModel(rates, { model: 'ckls', moments: 'euler' }),
      fitGmm(rowsOf(rates), { moments, start: [1, 1, 1.5, 0.5] }),
    );
    expectSameFit(
      fitModel(rates, { model: 'cir', moments: 'exact' }),
      fitGmm(rowsOf(rates), { moments: exactCir(1 / 252), start: [1, 1, 1.5] }),
    );
  });
});

it("exact moments are free of the bias that Euler's have when reversion is fast", () => {
  const rates = simulate({ params: { beta: 80, sigma: 4 }, length: 50_000 });
  const [exact, euler] = ['exact', 'euler'].map(
    (moments) => fitModel(rates, { model: 'vasicek', moments }).params,
  );
  expect(Math.abs(exact.beta.value - 80)).toBeLessThan(3 * exact.beta.se);
  expect(Math.abs(exact.sigma.value - 4)).toBeLessThan(3 * exact.sigma.se);
  expect(euler.sigma.value / exact.sigma.value).toBeCloseTo(0.86, 1);
});

it.each([{ alpha: 20, beta: 5, sigma: 10 }, { alpha: 1, beta: 0.01, sigma: 0.001 }, { sigma: -3 }])(
  'a CIR fit from the poor start %j ends at the same positive σ',
  (start) => {
    const rates = simulate({ model: 'cir', length: 5000 });
    const [poor, good] = [start, undefined].map((each) => fitModel(rates, { model: 'cir', start: each }));
    expect(poor.params.sigma.value).toBeCloseTo(good.params.sigma.value, 4);
  },
);

describe("a user's own model", () => {
  const kinked = defineModel({
    defaults: { alpha: 5, beta: 1, sigma: 0.5, kick: 0.4 },
    drift: (rate, { alpha, beta }) => beta * (alpha - rate),
    vol: (rate, { sigma, kick }) => sigma + kick * Math.max(rate - 5, 0),
  });

  it('is simulated and fitted from one declaration', () => {
    const params = { alpha: 4.8, beta: 2, sigma: 0.9, kick: 0.2 };
    const fit = fitModel(simulate({ model: kinked, params, length: 20_000, substeps: 4 }), { model: kinked });
    for (const [name, truth] of Object.entries(params)) {
      expect(Math.abs(fit.params[name].value - truth)).toBeLessThan(3 * fit.params[name].se);
    }
  });

  it('gives a reason, and no parameters, when there is no fit', () => {
    const low = simulate({ params: { alpha: 1, sigma: 0.2 }, start: 1, length: 2000 });
    expect(fitModel(low, { model: kinked }).reason).toBe('unidentified');
    const floored = defineModel({ defaults: { sigma: 1 }, drift: () => 0, vol: (_, { sigma }) => 5 + sigma });
    expect(fitModel(low, { model: floored })).toEqual({
      ok: false,
      reason: expect.any(String),
      message: expect.any(String),
    });
  });
});

it("α's interval is Fieller's: its ends are where the drift is just significantly not zero", () => {
  const rates = simulate({ model: 'ckls', length: 10_000, substeps: 1 });
  const { alpha } = fitModel(rates, { model: 'ckls', moments: 'euler' }).params;
  for (const end of [alpha.low, alpha.high]) {
    const line = fitGmm(rowsOf(rates), {
      moments: ([x, d], [a, b]) => [1, x].map((z) => z * (d - a - b * (x - end))),
      start: [0, 0],
    });
    expect(Math.abs(line.params[0] / line.se[0])).toBeCloseTo(1.96, 2);
  }
});
