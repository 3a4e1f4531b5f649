import { DAY } from '@driftline/core';
import { RecursiveGmm } from '@driftline/gmm';
import { Lattice } from '@driftline/kernel';
import { parseOptions } from '@driftline/schema';
import { expect, it, onTestFinished, vi } from 'vitest';
import {
  estimateRates,
  fitModel,
  ModelGmm,
  moveColumns,
  planOf,
  rateOptions,
  RateWindow,
  readFigures,
  simulate,
} from '../../index.ts';

const rates = simulate({ model: 'ckls', params: { beta: 2 }, length: 700, substeps: 1 });
const COUNT = 500;

function open(options = {}) {
  const plan = planOf(parseOptions(rateOptions, { only: 'models', ...options }));
  return new RateWindow(plan, { spec: { count: COUNT }, step: DAY, intraday: false });
}
const rowAt = (index) => [index * DAY, rates[index], index];
const read = (window) => readFigures(window, { stepsPerYear: 252 });

/** Appends the rates from `from` up to `to`, with an estimate after each once the window is full. */
function slide(window, from, to) {
  const estimates = [];
  for (let index = from; index < to; index++) {
    window.append(rowAt(index));
    if (index >= COUNT - 1) estimates.push(read(window));
  }
  return estimates;
}

/** A window that holds the rows of `window` under another head. */
function restored(window, head) {
  const copy = open();
  const { start, end } = head.marks;
  copy.restore(
    head,
    Array.from({ length: end - start }, (_, at) => rowAt(start + at)),
    { sealed: window.sealed(), filters: head.filters },
  );
  return copy;
}

function expectFresh({ models, notes }, end, options = {}) {
  const fresh = estimateRates(rates.slice(end - COUNT, end), { only: 'models', ...options });
  expect(notes).toEqual(fresh.notes);
  for (const [name, fit] of Object.entries(fresh.models)) {
    expect(models[name]?.rejected).toBe(fit?.rejected);
    for (const [param, figure] of Object.entries(fit?.params ?? {})) {
      if (figure)
        expect(Math.abs(models[name].params[param].value - figure.value)).toBeLessThan(0.02 * figure.se);
    }
  }
}

it.each([{ models: 'all' }, { gmm: 'two-step' }, { gmm: 'cue' }])(
  'slides to what a fresh run gives: %o',
  (options) => {
    slide(open(options), 0, COUNT + 60).forEach((estimate, at) => expectFresh(estimate, COUNT + at, options));
  },
);

it('takes fewer iterations from the last estimate than afresh', () => {
  const refresh = vi.spyOn(RecursiveGmm.prototype, 'refresh');
  onTestFinished(() => refresh.mockRestore());
  const iterationsOf = (run) => {
    refresh.mockClear();
    run();
    return refresh.mock.results.reduce((sum, { value }) => sum + value.iterations, 0);
  };
  const warm = iterationsOf(() => slide(open(), 0, COUNT + 60));
  const cold = iterationsOf(() => {
    for (let at = 0; at <= 60; at++) estimateRates(rates.slice(at, at + COUNT), { only: 'models' });
  });
  expect(warm).toBeLessThan(cold);
});

it('stores a small state, and goes on from it bit for bit', () => {
  const window = open();
  slide(window, 0, COUNT + 10);
  const head = JSON.parse(JSON.stringify({ ...window.head(), filters: window.filters() }));
  const stored = head.filters['model:cir:::0@1'];
  expect(stored.latestWeight).toHaveLength(2);
  expect(JSON.stringify(stored).length).toBeLessThan(600);
  const copy = restored(window, head);
  expect(slide(copy, COUNT + 10, COUNT + 20)).toEqual(slide(window, COUNT + 10, COUNT + 20));
});

it.each([
  { latest: [1e9, -1e9, 700] },
  { latest: [0] },
  { latestWeight: [[1]] },
  { latest: [0, 0, 0], latestWeight: [1, 2, 3, 4].map(() => [0, 0, 0, 0]) },
])('recovers from the carried state %j', (bad) => {
  const window = open();
  slide(window, 0, COUNT);
  const head = { ...window.head(), filters: window.filters() };
  for (const state of Object.values(head.filters)) Object.assign(state, bad);
  expectFresh(read(restored(window, head)), COUNT);
});

it('restores a ModelGmm snapshot that is a lattice alone', () => {
  const lattice = new Lattice();
  lattice.updateBatch(moveColumns(rates));
  const estimator = new ModelGmm({ model: 'cir', gmm: 'iterated' });
  estimator.restore(lattice.snapshot());
  expect(estimator.refresh()).toEqual(fitModel(rates, { model: 'cir', gmm: 'iterated' }));
});
