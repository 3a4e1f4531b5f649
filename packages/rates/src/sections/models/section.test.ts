import { seededRandom } from '@driftline/core';
import { estimateSchema } from '../../record/estimate.ts';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { estimateRates } from '../../estimate-rates.ts';
import { simulate } from '../../simulation/simulate.ts';
import { ModelGmm, modelNames } from '../../index.ts';

function estimate(rates, options = {}) {
  const { models, notes } = estimateRates(rates, { ...options, only: 'models' });
  estimateSchema.shape.models.parse(models);
  const own = notes.filter(({ field }) => field.startsWith('models'));
  for (const [name, fit] of Object.entries(models)) {
    if (!fit) expect(own.some(({ field }) => field === 'models' || field === `models.${name}`)).toBe(true);
  }
  return { models, codes: Object.fromEntries(own.map(({ field, code }) => [field, code])), notes: own };
}

const TEXTBOOK = { gmm: 'iterated' };
const path = simulate({ model: 'ckls', length: 5000, substeps: 1 });
const series = (length, at) => Array.from({ length }, (_, index) => at(index));

it('fits vasicek, cir and ckls by default, and marks the rejected and the untested', () => {
  const { models } = estimate(path);
  expect(Object.keys(models)).toEqual(['vasicek', 'cir', 'ckls']);
  expect(models.vasicek).toMatchObject({ df: 1, rejected: true });
  expect(models.ckls).toMatchObject({ j: 0, df: 0, pValue: null, rejected: false });
  expect(Object.keys(estimate(path, { models: 'all' }).models)).toEqual(modelNames);
  expect(estimate(path, { models: 'none' }).models).toEqual({});
  expect(() => estimate(path, { models: 'cir,hjm' })).toThrow('--models');
});

it.each(['iterated', 'two-step', 'cue'])('%s GMM does not depend on the unit', (gmm) => {
  const percent = estimate(path, { models: 'all', gmm }).models;
  for (const factor of [0.01, 100]) {
    const scaled = estimate(
      path.map((rate) => rate * factor),
      { models: 'all', gmm },
    ).models;
    for (const name of modelNames) expect(scaled[name].j).toBeCloseTo(percent[name].j, 4);
    for (const [name, power] of [
      ['vasicek', 0],
      ['cir', 0.5],
      ['ckls', percent.ckls.params.gamma.value],
    ]) {
      const ratio = (param) => scaled[name].params[param].value / percent[name].params[param].value;
      expect(ratio('beta')).toBeCloseTo(1, 5);
      if (percent[name].params.alpha) expect(ratio('alpha') / factor).toBeCloseTo(1, 5);
      expect(ratio('sigma') / factor ** (1 - power)).toBeCloseTo(1, 5);
    }
  }
});

it('loses no digits on a rate of 5.3300 ± 0.0001', () => {
  const wide = simulate({ params: { alpha: 0, beta: 20, sigma: 6 }, start: 0, length: 2000 });
  const { models, codes } = estimate(wide.map((rate) => 5.33 + rate / 1e4));
  const expected = estimate(wide).models.vasicek;
  expect(models.vasicek.params.beta.value).toBeCloseTo(expected.params.beta.value, 3);
  expect(models.vasicek.j).toBeCloseTo(expected.j, 3);
  expect(codes).toEqual({ 'models.ckls': 'narrow-range' });
});

it('says that α is no long-run mean when textbook GMM gives a negative β', () => {
  const { normal } = seededRandom(1);
  let rate = 5;
  const { models, codes } = estimate(
    series(1000, () => (rate += (rate - 4) / 252 + 0.01 * normal())),
    TEXTBOOK,
  );
  expect(models.vasicek.params.beta.high).toBeLessThan(0);
  expect(codes['models.vasicek.params.alpha']).toBe('no-reversion');
});

describe('negative rates', () => {
  const short = path.subarray(0, 2000);
  const rates = short.map((rate) => rate - 4);

  it('leave Vasicek alone, and the others ask for a shift that serves', () => {
    const { models, notes } = estimate(rates);
    expect(models).toMatchObject({ cir: null, ckls: null });
    expect(models.vasicek.j).toBeCloseTo(estimate(short).models.vasicek.j, 4);
    expect(notes[0].message).toContain(`${rates.filter((rate) => rate <= 0).length} are at or below zero`);
    const [, shift] = /--shift ([\d.]+):/.exec(notes[0].message);
    expect(estimate(rates, { shift }).models.ckls).not.toBeNull();
  });

  it("with a shift give the shifted rate's fit, and α as a level of the rate itself", () => {
    const [shifted, original] = [estimate(rates, { shift: 4 }).models.ckls, estimate(short).models.ckls];
    expect(shifted.params.gamma.value).toBeCloseTo(original.params.gamma.value, 5);
    expect(shifted.params.alpha.value).toBeCloseTo(original.params.alpha.value - 4, 5);
  });

  it('count when only the last is one', () => {
    expect(estimate([...short, 0], { models: 'cir' }).notes[0].message).toContain(
      'and 1 is at or below zero',
    );
  });

  it('stop counting once exponential forgetting has worn them away', () => {
    const estimator = new ModelGmm({ model: 'cir' });
    estimator.update(-1, 0.1);
    estimator.decay(0.5);
    path.subarray(1).forEach((rate, index) => estimator.update(path[index], rate - path[index]));
    expect(estimator.read().reason).toBe('needs-positive');

    const forgotten = new ModelGmm({ model: 'cir' });
    forgotten.update(-1, 0.1);
    forgotten.decay(1e-6);
    path.subarray(1).forEach((rate, index) => forgotten.update(path[index], rate - path[index]));
    expect(forgotten.read().j / estimate(path).models.cir.j).toBeCloseTo(1, 2);
  });
});

it.each([
  ['one observation', [5], 'few-moves'],
  ['a constant rate', series(500, () => 5), 'constant-rate'],
  ['a rate that rises 0.01 a day', series(500, (day) => 1 + day / 100), 'singular'],
  ['a rate that flips between two values', series(500, (day) => (day % 2 ? 5.02 : 5)), 'singular'],
  ['a rate of 5.33, and now and then 5.34', series(500, (day) => (day % 20 < 2 ? 5.34 : 5.33)), 'two-levels'],
])('%s has no models, and one note', (_, rates, code) => {
  expect(estimate(rates)).toMatchObject({
    models: { vasicek: null, cir: null, ckls: null },
    codes: { models: code },
  });
});

it.each([1, 2, 3])('moves of ±0.05 lose a moment, and give the least-squares drift (seed %i)', (seed) => {
  const { uniform } = seededRandom(seed);
  let rate = 5;
  const rates = series(1000, () => (rate += uniform() < 0.5 ? 0.05 : -0.05));
  const { models, codes } = estimate(rates, TEXTBOOK);
  const { beta } = estimateRates(rates, { only: 'drift' }).drift.ols;
  for (const fit of Object.values(models)) expect(fit.params.beta.value).toBeCloseTo(beta, 3);
  expect(models.vasicek.params.sigma.value).toBeCloseTo(0.794, 2);
  expect(models.vasicek).toMatchObject({ df: 0, pValue: null });
  expect(codes['models.vasicek']).toBe('singular');
});

it('negative autocorrelation rules out the reverting models alone', () => {
  const { normal } = seededRandom(1);
  const { models, codes } = estimate(
    series(500, (day) => (day % 2 ? 5.02 : 5) + normal() / 200),
    { models: 'cir,merton' },
  );
  expect(codes).toEqual({ 'models.cir': 'fast-reversion' });
  expect(models.merton).not.toBeNull();
});

it('withholds a textbook fit whose vol collapses far below the realised one', () => {
  const { normal } = seededRandom(1);
  let rate = 1;
  const spell = series(
    1200,
    (day) => (rate += 0.1 * ((day > 1150 ? 5 : 1) - rate) + normal() * (day > 1150 ? 0.5 : 0.01)),
  );
  const { models, codes } = estimate(spell, TEXTBOOK);
  expect(codes['models.vasicek']).toBe('misfit');
  expect(models.ckls).not.toBeNull();
});

it('withholds models under quote noise, and fits clean intraday data', () => {
  const { normal } = seededRandom(2);
  const stepsPerYear = 525_600;
  const clean = simulate({ length: 1440, stepsPerYear });
  expect(estimate(clean, { stepsPerYear }).models.vasicek.params.sigma.value).toBeCloseTo(1, 1);
  expect(
    estimate(
      clean.map((rate) => rate + normal() / 400),
      { stepsPerYear },
    ).codes,
  ).toEqual({ models: 'quote-noise' });
});

it('gives finite figures or a note on any finite data', () => {
  const level = fc.oneof(
    fc.double({ min: -1e12, max: 1e12, noNaN: true }),
    fc.constantFrom(0, 5, 5.01, 5.02),
  );
  const spoilt = fc.tuple(
    fc.array(fc.tuple(fc.nat(99), level), { maxLength: 60 }),
    fc.constantFrom(1e-200, 1e-9, 1, 1e9),
  );
  fc.assert(
    fc.property(spoilt, fc.constantFrom('iterated', 'two-step', 'cue'), ([changes, factor], gmm) => {
      const rates = path.slice(0, 100).map((rate) => rate * factor);
      for (const [at, value] of changes) rates[at] = value;
      estimate(rates, { models: 'all', gmm });
    }),
    { seed: 1, numRuns: 100 },
  );
});
