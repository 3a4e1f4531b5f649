import { seededRandom } from '@driftline/core';
import { expectFigures } from '@driftline/core/contract-suite';
import { estimateSchema } from '../../record/estimate.ts';
import { describe, expect, it } from 'vitest';
import { estimateRates } from '../../estimate-rates.ts';
import { simulate } from '../../simulation/simulate.ts';
import { DensityMatching, FglsDrift, KernelGmm, Stanton } from '../../textbook/estimators.ts';
import { laggedColumns, moveColumns } from '../../textbook/rows.ts';
import { optionsInEffect } from './options.ts';

const methods = [
  { drift: 'ols' },
  { drift: 'fgls', diffusion: 'density-matching' },
  { drift: 'stanton', weights: 'gasser-muller' },
  { stantonOrder: 3, smoother: 'local-linear' },
  { drift: 'kernel-gmm', diffusion: 'density-matching', kernel: 'paper' },
] as const;
const path = simulate({ model: 'cir', params: { beta: 2 }, length: 2000 }).map(
  (rate) => Math.round(rate * 100) / 100,
);
const estimateWith = (rates, options) => estimateRates(rates, { ...options, models: 'none' });
const codesOn = ({ notes }, field) => notes.filter((note) => note.field === field).map(({ code }) => code);
const valuesOf = (curve) => curve.map((figure) => figure?.value ?? null);

describe('the textbook section', () => {
  const pinned = { bandwidth: 0.2, grid: [4.6, 5, 5.4] };
  const readOn = (Estimator, options, columns) => {
    const estimator = new Estimator({ bandwidth: pinned.bandwidth, points: pinned.grid, ...options });
    estimator.updateBatch(columns);
    return estimator.read();
  };

  it('gives the plain AR(1) line under ols, and leaves vol alone', () => {
    const { drift, pinnedDrift, curve, current, level } = estimateWith(path, { drift: 'ols' });
    const { alpha, beta } = drift.ols;
    expectFigures([pinnedDrift.alpha.value, pinnedDrift.beta.value], [alpha, beta], 1e-12);
    expectFigures(
      [...curve.drift, current.drift.value],
      [...curve.rate, level.last].map((r) => beta * (alpha - r)),
      1e-9,
    );
    expect(curve.vol).toEqual(estimateWith(path, {}).curve.vol);
  });

  it('says that a vol is borrowed only if it is the default curve’s', () => {
    const newHigh = [...path, Math.max(...path) + 0.3];
    expect(codesOn(estimateWith(newHigh, { drift: 'ols' }), 'current')).toEqual(['borrowed-vol']);
    expect(codesOn(estimateWith(newHigh, { stantonOrder: 1 }), 'current')).toEqual(['not-estimable']);
  });

  it("bounds α where the line's own band leaves zero", () => {
    const { low, high } = estimateWith(path, { drift: 'ols' }).pinnedDrift.alpha;
    const { driftLow, driftHigh } = estimateWith(path, { drift: 'ols', grid: [low, high] }).curve;
    expectFigures([driftLow[0], driftHigh[1]], [0, 0], 0.01);
  });

  it('gives what the library estimators give', () => {
    const curveOf = (options) => estimateWith(path, { ...pinned, ...options }).curve;
    const [moves, lagged] = [moveColumns(path), laggedColumns(path, 5)];
    expectFigures(curveOf({ drift: 'fgls' }).drift, valuesOf(readOn(FglsDrift, {}, moves).drift), 1e-9);
    expectFigures(
      curveOf({ diffusion: 'density-matching' }).vol,
      valuesOf(readOn(DensityMatching, {}, moves).vol),
      1e-9,
    );

    const blend = KernelGmm.chooseBlend(lagged, { bandwidth: pinned.bandwidth, lag: 5 });
    const headline = readOn(KernelGmm, { blend, lag: 5 }, lagged);
    const { drift, vol } = curveOf({ drift: 'kernel-gmm', diffusion: 'density-matching', momentLag: 5 });
    expectFigures([...drift, ...vol], valuesOf([...headline.drift, ...headline.vol]), 1e-6);

    // The section also uses the last two shorter moves, which have no three-step move to share a row with.
    const third = readOn(Stanton, { order: 3 }, moveColumns(path, 3));
    expectFigures(curveOf({ stantonOrder: 3 }).vol, valuesOf(third.vol), 0.01);
  });

  it("is Stanton's drift at blend 0, and plain GMM's line at blend 1 with a flat kernel", () => {
    const [stanton, unblended] = [{ drift: 'stanton' }, { drift: 'kernel-gmm', blend: 0 }].map((o) =>
      estimateWith(path, o),
    );
    expect(unblended.curve).toEqual(stanton.curve);

    const rates = simulate({ length: 20_000, stepsPerYear: 12 });
    const options = { drift: 'kernel-gmm', blend: 1, stepsPerYear: 12 };
    const flat = estimateWith(rates, { ...options, kernel: 'flat', bandwidth: 1000 });
    const { alpha, beta } = estimateWith(rates, { ...options, momentLevels: 0 }).pinnedDrift;
    expectFigures(
      flat.curve.drift,
      flat.curve.rate.map((r) => beta.value * (alpha.value - r)),
      1e-4,
    );
    expectFigures([flat.pinnedDrift.beta.se], [beta.se], 1e-3);
  });

  it.each(methods)('scales with the unit: %o', (method) => {
    const [percent, ...others] = [1, 0.01, 100].map((scale) => {
      const { curve, pinnedDrift } = estimateWith(
        path.map((rate) => rate * scale),
        method,
      );
      const scaled = [
        curve.drift,
        curve.driftHigh,
        curve.vol,
        curve.volLow,
        [pinnedDrift?.alpha.value ?? 0],
      ].flat();
      return [
        ...scaled.map((figure) => figure && figure / scale),
        pinnedDrift?.beta.value ?? 0,
        pinnedDrift?.blend ?? 0,
      ];
    });
    for (const other of others) expectFigures(other, percent, 1e-4);
  });

  it("gives Stanton's third order bands that hold the truth", () => {
    const held = Array.from({ length: 80 }, (_, seed) => {
      const rates = simulate({ length: 1500, params: { beta: 0.5 }, stepsPerYear: 52, seed });
      const { curve } = estimateWith(rates, { stantonOrder: 3, stepsPerYear: 52, grid: [5] });
      return [curve.driftLow[0] < 0 && curve.driftHigh[0] > 0, curve.volLow[0] < 1 && curve.volHigh[0] > 1];
    });
    for (const curve of [0, 1]) expect(held.filter((each) => each[curve]).length).toBeGreaterThanOrEqual(70);
  });

  it('is null between two far levels, and withholds density matching on a trend', () => {
    const apart = path.map((rate, day) => (day < 1000 ? 1 : 5) + (rate - 5) / 10);
    const { curve } = estimateWith(apart, { stantonOrder: 2, grid: [1, 3] });
    expect([curve.drift[0] === null, curve.drift[1], curve.vol[1]]).toEqual([false, null, null]);
    const trend = estimateWith(
      path.map((rate, day) => rate / 20 + day / 100),
      { diffusion: 'density-matching' },
    );
    expect(trend.current.vol).toBeNull();
    expect(codesOn(trend, 'curve.vol')).toEqual(['not-estimable']);
  });

  it('warns of quote noise', () => {
    const { uniform } = seededRandom(1);
    const stepsPerYear = 252 * 480;
    const quotes = simulate({ length: 5000, stepsPerYear }).map(
      (rate) => rate + (uniform() < 0.5 ? -0.005 : 0.005),
    );
    const { notes } = estimateWith(quotes, { drift: 'stanton', stepsPerYear });
    expect(notes.some(({ message }) => message.startsWith('Textbook estimators take quote noise'))).toBe(
      true,
    );
  });

  it.each([
    ['one observation', [5]],
    ['a constant rate', Array(100).fill(5)],
    ['a steady rise', Array.from({ length: 300 }, (_, day) => 1 + day / 100)],
    ['alternating quotes', Array.from({ length: 300 }, (_, day) => 5 + 0.02 * (day % 2))],
    ['a wild level', path.slice(0, 300).with(100, 5e7)],
    ['huge levels', path.slice(0, 300).map((rate) => rate * -1e11)],
    ['tiny levels', path.slice(0, 300).map((rate) => rate * 1e-30)],
  ])('stays finite, and explains a missing fit, on %s', (_, rates) => {
    for (const method of methods) {
      const estimate = estimateWith(rates, method);
      for (const field of ['curve', 'current', 'pinnedDrift'] as const)
        expect(estimateSchema.shape[field].safeParse(estimate[field]).error).toBeUndefined();
      if (estimate.pinnedDrift === null) expect(codesOn(estimate, 'pinnedDrift')).toHaveLength(1);
    }
  });
});

it('counts only the options that can change its figures', () => {
  const matched = (options) => optionsInEffect({ diffusion: 'density-matching', ...options });
  expect(matched({ drift: 'ols' })).toEqual(matched({}));
  expect(matched({ drift: 'ols', stantonOrder: 2 })).toEqual(matched({}));
  expect(matched({ stantonOrder: 2 })).not.toEqual(matched({ stantonOrder: 3 }));
});
