import { DAY, MINUTE, seededRandom } from '@driftline/core';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { resolvePipeline } from '../options.ts';
import * as fixture from './fixture-feed.ts';
import { StateMismatch } from './mismatch.ts';
import { PipelineState } from './pipeline-state.ts';

/** Two symbols with gaps, repeats, corrections, spikes and wrong dates. */
function messyFeed(length) {
  const { normal, uniform } = seededRandom(3);
  const feeds = [DAY, MINUTE].map((step) => ({
    symbol: `every ${step}`,
    step,
    time: Date.UTC(2001, 0),
    rate: 5,
  }));
  return Array.from({ length }, () =>
    feeds.map((feed) => {
      const luck = uniform();
      feed.time += feed.step * (luck < 0.01 ? 40 : luck < 0.03 ? 3 : luck < 0.05 ? 0 : 1);
      feed.rate += 0.01 * (5 - feed.rate) + 0.02 * normal();
      const covariates = { volume: luck > 0.5 ? null : normal() };
      return {
        symbol: feed.symbol,
        time: luck > 0.998 ? Date.UTC(2099, 0) : feed.time,
        rate: luck > 0.99 ? 50 : feed.rate,
        covariates,
      };
    }),
  ).flat();
}

/** Keeps the latest value of each part, as a compacted topic does. */
function keep(store, changes) {
  for (const change of changes) {
    const key = `${change.symbol} ${change.part}`;
    if (change.value) store.set(key, { ...change, value: Uint8Array.from(change.value) });
    else store.delete(key);
  }
}

const rounded = (_, value) => (typeof value === 'number' ? Number(value.toPrecision(6)) : value);

/** An estimate without the fields whose filters remember more than the rows held. */
const windowFiguresOf = (estimate) => ({ ...estimate, forecast: null, alerts: null, regimes: null });

describe('stored state', () => {
  const ticks = messyFeed(4000);

  it.each([
    { window: 50, with: 'covariates' },
    { window: 2500 },
    { window: '40d' },
    { window: 'all' },
    { halfLife: '30d' },
  ])('continues bit for bit after any restart, under %j', (options) => {
    const config = resolvePipeline({ ...options, every: '1q' });
    const steady = new PipelineState(config);
    const store = new Map();
    const { uniform } = seededRandom(4);
    let restarted = new PipelineState(config);
    for (let from = 0; from < ticks.length;) {
      const batch = {
        ticks: ticks.slice(from, (from += Math.ceil(uniform() ** 3 * (from < 60 ? 9 : 300)))),
        rejects: [],
      };
      const [expected, actual] = [steady, restarted].map((state) =>
        JSON.stringify(state.estimate(state.observe(batch))),
      );
      expect(actual).toBe(expected);
      keep(store, restarted.changes());
      if (uniform() < 0.5) (restarted = new PipelineState(config)).load(store.values());
    }
    expect(restarted.estimateEnd()).toEqual(steady.estimateEnd());
  });

  it.each([1, 2])('opens format %i whole, and goes on as if it had never stopped', (format) => {
    const stored = gunzipSync(
      readFileSync(new URL(`fixtures/format-${format}.ndjson.gz`, import.meta.url)),
    ).toString();
    const parts = stored
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const [restored, steady] = [0, 1].map(() => new PipelineState(resolvePipeline(fixture.options)));
    restored.load(parts.map(({ base64, ...key }) => ({ ...key, value: Buffer.from(base64, 'base64') })));
    restored.estimate(restored.observe({ ticks: fixture.ticks.slice(fixture.STORED), rejects: [] }));
    steady.estimate(steady.observe({ ticks: fixture.ticks, rejects: [] }));
    const [actual, expected] = [restored, steady].map((state) => state.estimateEnd());
    actual.estimates.forEach((estimate, at) => {
      const wanted = expected.estimates[at];
      const [ours, theirs] = [estimate, wanted].map((each) =>
        JSON.parse(JSON.stringify(format === 1 ? { ...windowFiguresOf(each), models: null } : each, rounded)),
      );
      expect(ours).toEqual(theirs);
      // Format 1 has no filters: its fits start afresh, and its forecast learns from the rows held.
      expect(estimate.forecast.vol.value).toBeGreaterThan(0);
      for (const [model, fit] of Object.entries(wanted.models))
        for (const [name, figure] of Object.entries(fit?.params ?? {}).filter(([, each]) => each?.se))
          expect((estimate.models[model].params[name].value - figure.value) / figure.se).toBeCloseTo(0, 3);
    });
    expect(actual.estimates.map(({ window }) => window.observations)).toEqual([40, 1200, 1199]);
  });

  it('writes only what changed, and deletes what left the window', () => {
    const state = new PipelineState(resolvePipeline({ window: 1000, every: '6h' })); // alerts wait in the state until published
    const store = new Map();
    const sizes = ticks.map((tick) => {
      state.estimate(state.observe({ ticks: [tick], rejects: [] }));
      const changes = state.changes();
      keep(store, changes);
      const [filters, rest] = [true, false].map((is) =>
        changes.filter(({ part }) => !part.startsWith('saved/') && (part === 'filters') === is),
      );
      const forecasts = filters.map(({ value }) => JSON.parse(Buffer.from(value))['forecast:1,10@1']);
      // While a leap in time is on trial, the head also holds what it takes to undo it.
      const { leaps } = JSON.parse(Buffer.from(changes.at(-1).value)).observer.timeline;
      expect(leaps.flatMap((leap) => leap.ticks).length).toBeLessThanOrEqual(20);
      return [
        rest.reduce((bytes, { value }) => bytes + (value?.length ?? 0), -JSON.stringify(leaps).length),
        JSON.stringify(forecasts.map(({ vol, alarms }) => ({ vol, alarms }))).length,
      ];
    });
    expect(Math.max(...sizes.slice(100).map(([rest]) => rest))).toBeLessThan(4000);
    expect(Math.max(...sizes.map(([, forecast]) => forecast))).toBeLessThan(10_000);
    // Fixings are held from the saved filters before their window: up to 1,024 rows more.
    expect(store.size).toBeLessThanOrEqual(2 * (3 + 2 + 33) + 32);
    const last = ticks.at(-1);
    state.estimate(state.observe({ ticks: [{ ...last, time: last.time - 1 }], rejects: [] }));
    expect(state.changes().map(({ part }) => part)).toEqual(['head']);
    expect(state.changes()).toEqual([]);
  });

  it('refuses other options, naming the difference, but not another --every', () => {
    const state = new PipelineState(resolvePipeline({ window: 500 }));
    state.estimate(state.observe({ ticks: ticks.slice(0, 100), rejects: [] }));
    const parts = state.changes();
    const load = (options) => () => new PipelineState(resolvePipeline(options)).load(parts);
    expect(load({ window: 600 })).toThrow(StateMismatch);
    expect(load({ window: '5y', step: '90m' })).toThrow(
      '--step was unset and is now 90m; --window was 500 and is now 5y',
    );
    expect(load({ window: 500, every: '1d' })).not.toThrow();
  });
});

describe('a change of sections on stored state', () => {
  const ticks = messyFeed(3600).filter(({ symbol, rate }) => symbol === `every ${DAY}` && rate < 50);
  const extras = { with: 'durations,covariates', floor: 4.9, drift: 'kernel-gmm', stantonOrder: 2 };

  /** Runs equal parts of the ticks under each set of options in turn, through a store. */
  function through(window, ...stages) {
    const store = new Map();
    let state;
    stages.forEach((options, stage) => {
      (state = new PipelineState(resolvePipeline({ ...window, ...options }))).load(store.values());
      const [from, to] = [stage, stage + 1].map((edge) =>
        edge === stages.length ? Infinity : edge && 3300 + 50 * edge,
      );
      state.estimate(state.observe({ ticks: ticks.slice(from, to), rejects: [] }));
      keep(store, state.changes());
    });
    return { estimate: state.estimateEnd().estimates[0], store };
  }

  it('gives a sliding window what it would have had all along', () => {
    const [window, wanted] = [{ window: 900 }, { ...extras, with: 'durations' }];
    const { estimate } = through(
      window,
      { only: 'vol', with: 'covariates' },
      { floor: 5, models: 'all' },
      wanted,
    );
    expect(windowFiguresOf(estimate)).toEqual(windowFiguresOf(through(window, wanted).estimate));
  });

  it.each([{ window: 'all' }, { halfLife: '10y' }])(
    'keeps the history of %j, and says what is younger',
    (window) => {
      const { estimate } = through(window, { only: 'level' }, extras, extras);
      const whole = through(window, extras).estimate;
      for (const field of ['window', 'level', 'drift', 'vol', 'smile', 'models', 'regimes'])
        expect(estimate[field]).toEqual(whole[field]);
      const cut = estimate.notes.filter(({ code }) => code === 'window-cut').map(({ field }) => field);
      expect(cut).toEqual(['current', 'curve', 'pinnedDrift', 'floor', 'durations', 'covariates']);
      expect(estimate.floor.vol.value / whole.floor.vol.value).toBeCloseTo(1, 1);
      expect(estimate.pinnedDrift.beta.value / whole.pinnedDrift.beta.value).toBeCloseTo(1, 0);
      // A restart in between changes no bit.
      expect(through(window, { only: 'level' }, extras).estimate).toEqual(estimate);
    },
  );

  it('loses nothing of a section that --only leaves out for a while', () => {
    const [window, on] = [{ window: 'all' }, { with: 'durations,covariates' }];
    const { durations, covariates } = through(window, on).estimate;
    expect(covariates.moves).toBeGreaterThan(3000);
    expect(through(window, on, { ...on, only: 'vol' }, on).estimate).toMatchObject({ durations, covariates });
  });

  it('leaves nothing behind of a section that is removed', () => {
    const sizes = ({ store }) =>
      Object.fromEntries([...store].map(([key, { value }]) => [key, value.length]));
    const [removed, never] = [extras, {}].map((first) => through({ window: 'all' }, first, {}));
    expect(removed.estimate).toEqual(never.estimate);
    expect(Object.keys(sizes(removed)).sort()).toEqual(Object.keys(sizes(never)).sort());
    expect(sizes(removed)[`every ${DAY} sealed/0`]).toBe(sizes(never)[`every ${DAY} sealed/0`]);
  });
});
