import { seededRandom } from '@driftline/core';
import { describe, expect, it } from 'vitest';
import {
  defineModel,
  estimateRates,
  fitModel,
  ModelGmm,
  modelNames,
  models,
  moveColumns,
  simulate,
} from '../../index.ts';

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const valuesOf = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, figure]) => [name, figure?.value]));
const estimate = (rates, options) => estimateRates(rates, { only: 'drift,vol,models', ...options });

/** Vol rises steeply with the level, so Vasicek's surplus moment is far from zero. */
const steep = simulate({
  model: 'ckls',
  params: { beta: 2, sigma: 0.05, gamma: 2.2 },
  length: 5000,
  substeps: 2,
});

describe('a default fit', () => {
  it("has the likelihood's σ however wrong the model, where textbook GMM bends it", () => {
    const { alpha, beta, sigma } = valuesOf(fitModel(steep, { model: 'vasicek' }).params);
    const kept = Math.exp(-beta / 252);
    const squares = steep.slice(1).map((rate, day) => (rate - alpha - kept * (steep[day] - alpha)) ** 2);
    expect(sigma).toBeCloseTo(Math.sqrt((2 * beta * mean(squares)) / (1 - kept ** 2)), 4);
    expect(fitModel(steep, { model: 'vasicek' }).rejected).toBe(true);
    expect(fitModel(steep, { model: 'vasicek', gmm: 'iterated' }).params.sigma.value).toBeLessThan(
      0.9 * sigma,
    );
  });

  it("has the drift's α and β, with their intervals", () => {
    const { drift, models: fits } = estimate(steep);
    expect(drift.meanReverting).toBe(true);
    for (const { params } of Object.values(fits))
      expect(params).toMatchObject({ alpha: drift.alpha, beta: drift.beta });
  });

  it('is one that a pricing engine accepts when the rate runs away', () => {
    const { normal } = seededRandom(1);
    let rate = 5;
    const rates = Array.from({ length: 1000 }, () => (rate += (rate - 4) / 500 + 0.01 * normal()));
    const { alpha, beta } = fitModel(rates, { model: 'vasicek' }).params;
    expect(fitModel(rates, { model: 'vasicek', moments: 'exact' }).params.beta.value).toBeLessThan(0);
    expect(beta).toMatchObject({ value: 0.001, low: 0 });
    expect(alpha).toMatchObject({ low: null, high: null });
    expect(alpha.value).toBeCloseTo((rates[0] + rates.at(-1)) / 2, 9);
  });

  it('is withheld if its drift takes one fall for most of the moves', () => {
    const rates = simulate({
      params: { alpha: 0.2, beta: 1.5, sigma: 0.2 },
      start: 6,
      stepsPerYear: 12,
      length: 61,
    });
    expect(fitModel(rates, { model: 'vasicek', stepsPerYear: 12 }).reason).toBe('misfit');
  });

  it('is withheld if the moves are mostly spikes', () => {
    const { normal } = seededRandom(1);
    const rates = simulate({ params: { beta: 0 }, length: 1261 }).map((rate) => rate + 0.2 * normal());
    expect(fitModel(rates, { model: 'vasicek' }).reason).toBe('mostly-spikes');
  });

  it('is the same from rows as from the array', () => {
    const estimator = new ModelGmm({ model: 'cir' });
    estimator.updateBatch(moveColumns(steep));
    const [rows, array] = [estimator.read().params, fitModel(steep, { model: 'cir' }).params];
    for (const name in array)
      expect(Math.abs(rows[name].value - array[name].value)).toBeLessThan(0.02 * array[name].se);
  });

  it("gives a user's model the realised vol too", () => {
    const model = defineModel({
      defaults: { sigma: 1, alpha: 5, beta: 1 },
      drift: (rate, { alpha, beta }) => beta * (alpha - rate),
      vol: (_, { sigma }) => sigma,
    });
    const fit = fitModel(steep, { model, unit: 'percent' });
    expect(fit.params.sigma.value / estimate(steep).vol.value).toBeCloseTo(1, 2);
    // Nothing says how its parameters convert.
    expect(fit.decimal).toBeUndefined();
  });
});

describe('--fix', () => {
  it("holds β, and gives the exact likelihood's α", () => {
    const { alpha, beta } = estimate(steep, { fix: 'beta=0.03' }).models.vasicek.params;
    expect(beta).toEqual({ value: 0.03, low: 0.03, high: 0.03, se: 0 });
    // Generalised least squares for an AR(1) that starts in its stationary distribution.
    const lost = 1 - Math.exp(-0.03 / 252);
    const inner = steep.slice(1, -1).reduce((sum, rate) => sum + rate, 0);
    expect(alpha.value).toBeCloseTo(
      (steep[0] + steep.at(-1) + lost * inner) / (2 + lost * (steep.length - 2)),
      3,
    );
  });

  it('holds α, and fits the β that goes with it', () => {
    const rates = simulate({ params: { beta: 4 }, length: 10_000 });
    for (const alpha of [5, 5.5, 7]) {
      const { beta } = estimate(rates, { fix: { alpha } }).models.vasicek.params;
      // Least squares through α.
      const moments = Array.from(rates.slice(1), (rate, day) => [rate - alpha, rates[day] - alpha]);
      const kept = mean(moments.map(([y, x]) => y * x)) / mean(moments.map(([, x]) => x * x));
      expect(beta.value / (-252 * Math.log(kept))).toBeCloseTo(1, 1);
      expect(beta.low <= 4 && beta.high >= 4).toBe(alpha === 5);
    }
  });

  it('withholds a model of positive rates whose α is held below zero', () => {
    const { vasicek, cir } = estimate(steep, { fix: 'alpha=-1' }).models;
    expect([vasicek.params.alpha.value, cir]).toEqual([-1, null]);
    expect(estimate(steep, { fix: 'alpha=-1', shift: 2 }).models.cir.params.alpha.value).toBe(-1);
  });

  it.each([{}, { gmm: 'iterated' }])('turns CKLS into CIR when it holds γ at a half, under %j', (method) => {
    const { cir, ckls } = estimate(steep, { ...method, fix: { gamma: 0.5 } }).models;
    for (const [name, { value, se }] of Object.entries(cir.params))
      expect(Math.abs(ckls.params[name].value - value)).toBeLessThan(0.001 * se);
    expect(ckls.df).toBe(1);
    expect(ckls.j / cir.j).toBeCloseTo(1, 3);
  });

  it('can hold every parameter, and then only tests them', () => {
    const rates = simulate({ length: 5000 });
    const fit = (sigma) =>
      estimate(rates, { models: 'vasicek', fix: { alpha: 5, beta: 0.5, sigma } }).models.vasicek;
    expect(fit(1)).toMatchObject({ df: 2, rejected: false, params: { sigma: { value: 1 } } });
    expect(fit(1.2).rejected).toBe(true);
  });

  it.each([
    ['kappa=1', '--fix names "kappa", which is no parameter of any of --models'],
    ['beta=-0.1', 'beta can only be fixed above 0, not at -0.1'],
    ['beta', 'expected NAME=NUMBER'],
  ])('refuses %s', (fix, message) => expect(() => estimate(steep, { fix })).toThrow(message));
});

it.each(modelNames)('%s in decimals is the fit to the rates as decimals', (model) => {
  const shift = models[model].positive ? 1 : 0;
  const { decimal } = fitModel(steep, { model, shift, unit: 'percent' });
  const { params } = fitModel(
    steep.map((rate) => rate / 100),
    { model, shift: shift / 100 },
  );
  for (const [name, figure] of Object.entries(params)) {
    if (!figure) expect(decimal[name]).toBeNull();
    else
      for (const end of ['value', 'low', 'high'])
        expect(Math.abs(decimal[name][end] - figure[end])).toBeLessThan(0.01 * figure.se);
  }
});
