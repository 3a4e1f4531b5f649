import { describe, expect, it } from 'vitest';
import { estimateRates } from '../estimate-rates.ts';
import { modelNames } from '../models/catalogue.ts';
import { modelPaths, scenarioPaths } from './scenario-paths.ts';
import { simulate } from './simulate.ts';

const PATHS = 4000;
const rates = simulate({ length: 1500, params: { beta: 2 } });
const figures = estimateRates(rates, { unit: 'percent', with: 'yields', maturities: 1 });
const estimate = { ...figures, unit: 'percent', window: { stepsPerYear: 252 } };
const start = estimate.level.last;

function drawn(given, options) {
  const draw = scenarioPaths(given, options);
  return Array.from({ length: PATHS }, () => {
    const path = new Float64Array(options.steps + 1);
    draw(path);
    return path;
  });
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** Within four binomial standard errors. */
function expectShareBelow(paths, step, level, probability) {
  const share = mean(paths.map((path) => Number(path[step] < level)));
  expect(Math.abs(share - probability)).toBeLessThan(
    4 * Math.sqrt((probability * (1 - probability)) / PATHS),
  );
}

/** Within four standard errors of a Gaussian sample's mean and variance. */
function expectMoments(paths, wantedMean, wantedVariance) {
  const ends = paths.map((path) => path.at(-1));
  const centre = mean(ends);
  expect(Math.abs(centre - wantedMean)).toBeLessThan(4 * Math.sqrt(wantedVariance / PATHS));
  const variance = mean(ends.map((end) => (end - centre) ** 2));
  expect(Math.abs(variance / wantedVariance - 1)).toBeLessThan(4 * Math.sqrt(2 / PATHS));
}

describe('scenarios from the forecast', () => {
  const paths = drawn(estimate, { steps: 252 });

  it("have the estimate's own quantiles", () => {
    const { horizons, probabilities } = estimate.forecast;
    for (const { steps, moves } of horizons)
      moves.forEach((move, at) => expectShareBelow(paths, steps, start + move, probabilities[at]));
    for (const { horizon, rate, probability } of estimate.yields.quantiles)
      rate.forEach((level, at) => expectShareBelow(paths, Math.round(252 * horizon), level, probability[at]));
  });

  it('keep the size of single moves while the range widens', () => {
    const vol = Math.sqrt(252 * mean(paths.map((path) => (path[200] - path[199]) ** 2)));
    expect(Math.abs(vol / estimate.forecast.vol.value - 1)).toBeLessThan(0.1);
  });

  it.each([
    ['ten steps', { yields: undefined }],
    ['a vol', { yields: undefined, forecast: undefined }],
  ])('hold the true one-year range when the estimate has only %s', (_, less) => {
    const ends = drawn({ ...estimate, ...less }, { steps: 252 }).map((path) => path[252] - start);
    // A walk with this vol is beyond ±1.645 one time in ten.
    expect(mean(ends.map((end) => Number(Math.abs(end) > 1.645)))).toBeGreaterThan(0.1);
    expect(mean(ends.map((end) => Number(Math.abs(end) > 5)))).toBeLessThan(0.05);
  });
});

describe('scenarios from dynamics', () => {
  const [alpha, beta, sigma] = [3, 0.8, 0.4];
  const kept = Math.exp(-beta);
  const expected = alpha + (start - alpha) * kept;
  const gaussianVariance = (sigma ** 2 * (1 - kept ** 2)) / (2 * beta);
  const fit = { params: { alpha: { value: alpha }, beta: { value: beta }, sigma: { value: sigma } } };
  const fitted = { ...estimate, models: { vasicek: fit, cir: fit } };
  const year = { steps: 12, stepsPerYear: 12 };

  it("have Vasicek's and CIR's mean and variance", () => {
    expectMoments(drawn(fitted, { model: 'vasicek', ...year }), expected, gaussianVariance);
    const variance = (sigma ** 2 / beta) * (start * (kept - kept ** 2) + (alpha * (1 - kept) ** 2) / 2);
    expectMoments(drawn(fitted, { model: 'cir', ...year }), expected, variance);
  });

  it("have Vasicek's from curves that are a line and a constant", () => {
    const curve = { rate: [0, 10], drift: [beta * alpha, beta * (alpha - 10)], vol: [sigma, sigma] };
    expectMoments(
      drawn({ ...estimate, curve }, { model: 'curves', substeps: 20, ...year }),
      expected,
      gaussianVariance,
    );
  });

  it('refuse the curves of a rate that is mostly spikes', () => {
    const spiky = estimateRates(rates.map((rate, day) => rate + Number(day % 21 === 0)));
    expect(() => scenarioPaths({ ...estimate, ...spiky }, { model: 'curves', steps: 1 })).toThrow(/spikes/);
  });

  it.each([
    ['vasicek', { beta: -0.01 }],
    ['cir', { beta: -0.5, alpha: 1 }],
    ['brennan-schwartz', { beta: -0.5 }],
    ['marsh-rosenfeld', { beta: 0.2 }],
    ['constantinides', { nu: 0.1 }],
  ])('refuse an explosive %s at once', (model, params) => {
    expect(() => modelPaths({ model, params, steps: 252 })).toThrow(/explosive/);
  });

  it("accept every model's defaults, and no reversion", () => {
    for (const options of [...modelNames.map((model) => ({ model })), { params: { beta: 0, sigma: 0 } }])
      expect(() => modelPaths({ ...options, steps: 2520 })(new Float64Array(2521))).not.toThrow();
  });
});
