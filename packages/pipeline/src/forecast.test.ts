// The forecast, its alerts and events, as the pipeline publishes them.
import { DAY, MINUTE, seededRandom } from '@driftline/core';
import { describe, expect, it } from 'vitest';
import { resolvePipeline } from './options.ts';
import { PipelineState } from './state/pipeline-state.ts';

const START = Date.UTC(2001, 0);
const only = 'forecast,alerts';

/** A walk whose move at each step has the size that `sizeAt` gives. */
function walk(length, sizeAt = () => 1, step = DAY) {
  const { normal } = seededRandom(2);
  let rate = 5;
  return Array.from({ length }, (_, index) => ({
    symbol: 'X',
    time: START + index * step,
    rate: (rate += 0.01 * sizeAt(index) * normal()),
  }));
}
const shifted = (ticks, from, by) =>
  ticks.map((tick, index) => (index < from ? tick : { ...tick, rate: tick.rate + by }));
const feed = (state, ticks) => state.estimate(state.observe({ ticks, rejects: [] })).estimates;
function run(ticks, options) {
  const state = new PipelineState(resolvePipeline(options));
  return [
    ...feed(state, ticks),
    ...state.estimate(state.observeEnd()).estimates,
    ...state.estimateEnd().estimates,
  ];
}
const alertsOf = (estimates) => estimates.flatMap(({ alerts }) => alerts);
const dayOf = ({ time }) => (Date.parse(time) - START) / DAY;

const stormy = shifted(
  walk(1200, (index) => (index > 500 && index < 800 ? 4 : 1)),
  300,
  0.3,
);

describe('alerts', () => {
  const expected = alertsOf(run(stormy, { only, every: 'step' }));

  it('tell an extreme move, a rise in vol and its fall', () => {
    const near = (kind, from, to) =>
      expected.some((alert) => alert.kind === kind && dayOf(alert) >= from && dayOf(alert) <= to);
    expect([near('extreme-move', 300, 300), near('vol-up', 501, 510), near('vol-down', 800, 830)]).toEqual([
      true,
      true,
      true,
    ]);
  });

  it.each([1, -1])('tell every huge move, however many came before (direction %i)', (sign) => {
    const days = [60, 99, 150, 280, 400];
    const ticks = days.reduce((moved, day) => shifted(moved, day, sign), walk(450));
    const extreme = alertsOf(run(ticks, { only, keepPrints: true })).filter(
      ({ kind }) => kind === 'extreme-move',
    );
    expect(extreme.map(dayOf)).toEqual(expect.arrayContaining(days));
  });

  it('take no lone move for a change in vol, even while the usual size is being learnt', () => {
    const alerts = alertsOf(run(shifted(walk(100), 25, 10), { only, keepPrints: true }));
    expect(alerts.map(({ kind }) => kind)).toEqual(['extreme-move']);
  });

  it.each(['1w', '1y', undefined])('are each published once under --every %s', (every) => {
    expect(alertsOf(run(stormy, { only, every }))).toEqual(expected);
  });

  it.each(['step', '1mo'])(
    'are neither lost nor doubled by a restart at every tick, under --every %s',
    (every) => {
      const config = resolvePipeline({ only, every, window: 30 });
      const store = new Map();
      const estimates = stormy.slice(0, 560).flatMap((tick) => {
        const state = new PipelineState(config);
        state.load(store.values());
        const made = feed(state, [tick]);
        for (const change of state.changes()) store.set(change.part, change);
        return made;
      });
      expect(estimates).toEqual(feed(new PipelineState(config), stormy.slice(0, 560)));
    },
  );

  it('are not repeated when the fixing that raised one is corrected', () => {
    const state = new PipelineState(resolvePipeline({ only, every: 'step' }));
    const corrections = [0.01, -0.3].map((by) => ({ ...stormy[300], rate: stormy[300].rate + by }));
    const estimates = feed(state, [...stormy.slice(0, 301), ...corrections]).slice(-3);
    expect(estimates.map(({ alerts }) => alerts.map(({ kind }) => kind))).toEqual([
      ['extreme-move'],
      ['restated'],
      ['restated'],
    ]);
    // The wrong values have left no trace.
    expect(estimates[2].forecast).toEqual(
      run([...stormy.slice(0, 300), corrections[1]], { only })[0].forecast,
    );
  });

  it('do not go over the past when they are added to stored state', () => {
    const [before, after] = [{ only: 'vol' }, { only }].map(
      (options) => new PipelineState(resolvePipeline({ ...options, every: 'step' })),
    );
    feed(before, stormy.slice(0, 1100));
    after.load(before.changes());
    const [estimate] = feed(after, [stormy[1100]]);
    expect(estimate.alerts).toEqual([]);
    expect(estimate.forecast).toEqual(run(stormy.slice(0, 1101), { only })[0].forecast);
  });
});

describe('the forecast', () => {
  it('does not depend on the window, or on what comes later', () => {
    const forecasts = (ticks, options) =>
      run(ticks, { only, every: '1mo', ...options })
        .slice(0, 20)
        .map(({ forecast }) => forecast);
    expect(forecasts(stormy.slice(0, 700), { window: 10 })).toEqual(forecasts(stormy, { halfLife: '1y' }));
  });

  it('keeps its range within reach of the moves seen, when calm and storms alternate', () => {
    const ticks = walk(1500, (index) => (index % 60 < 52 ? 1 : 300));
    const sizes = ticks.map(({ rate }, day) => Math.abs(rate - ticks[Math.max(day - 1, 0)].rate));
    const widths = run(ticks, { only, every: 'step', keepPrints: true }).flatMap((estimate) => {
      const largest = Math.max(...sizes.slice(0, dayOf(estimate) + 1));
      return (estimate.forecast?.horizons ?? []).map(
        ({ steps, moves }) => (moves.at(-1) - moves[0]) / largest / Math.sqrt(steps),
      );
    });
    expect(widths.length).toBeGreaterThan(2900);
    expect(Math.max(...widths)).toBeLessThan(4.001);
  });

  it('widens before an event of a kind that has moved the rate', () => {
    const days = Array.from({ length: 60 }, (_, index) => 23 * index);
    const ticks = walk(23 * 50, (index) => (index % 23 === 0 ? 5 : 1));
    const sd = (events) => run(ticks, { only, events })[0].forecast.horizons[0].sd;
    const events = days.map((day) => ({ time: START + day * DAY, kind: 'meeting' }));
    expect(sd(events) / 0.05).toBeCloseTo(1, 0);
    expect(sd(events.map((event) => ({ ...event, symbol: 'Y' })))).toBe(sd(undefined));
    expect(sd(undefined)).toBeLessThan(0.025);
  });
});

it.each([DAY, MINUTE])('leaves a move on a roll out of every vol, at a step of %i ms', (step) => {
  const ticks = walk(600, undefined, step);
  const options = { keepPrints: true, events: [{ time: ticks[590].time, kind: 'roll' }] };
  const figures = (by) => {
    const [{ vol, volWithClosures, volByHorizon, regimes, alerts }] = run(shifted(ticks, 590, by), options);
    return JSON.parse(
      JSON.stringify({ vol, volWithClosures, volByHorizon, regimes, alerts }, (_, value) =>
        typeof value === 'number' ? Number(value.toPrecision(6)) : value,
      ),
    );
  };
  expect(figures(1)).toEqual(figures(0));
});
