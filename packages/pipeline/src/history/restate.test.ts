import { DAY, HOUR, MINUTE, seededRandom } from '@driftline/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cleanFeed, disturb } from '../disturbed-feed.ts';
import { runLive, runToEnd } from '../test-run.ts';

const SECOND = 1000;
const iso = (time) => new Date(time).toISOString();
const reasons = ({ rejects }) => rejects.map(({ reason }) => reason);
const shifted = (ticks, by) => ticks.map((tick) => ({ ...tick, time: tick.time + by }));
/** The forecast is among them: a repair goes on from the filters' saved state, so it is exact. */
const figures = ({ time, window, level, vol, drift, curve, regimes, forecast }) =>
  JSON.parse(
    JSON.stringify({ time, window, level, vol, drift, curve, regimes, forecast }, (_, value) =>
      typeof value === 'number' ? Number(value.toPrecision(9)) : value,
    ),
  );
const LIVE = { every: 'step', only: 'vol,forecast,alerts' };
const last = (run) => figures(run.estimates.at(-1));

describe('after any mix of corrections, late fixings and misdated runs', () => {
  it.each([
    ['daily fixings', DAY, 350, { ...LIVE, window: 300 }, 4],
    ['daily fixings that outlast their window', DAY, 2300, { window: '3y' }, 2],
    ['daily fixings under a half-life', DAY, 3300, { halfLife: '1y' }, 1],
    ['hourly fixings', HOUR, 400, { window: 'all' }, 4],
    ['minute bars', MINUTE, 1300, { window: '2h' }, 4],
    ['a tick a second', SECOND, 4000, { ...LIVE, window: 30 }, 4],
  ])("%s end with the clean file's figures, through restarts", (_, step, length, options, numRuns) => {
    const property = fc.property(fc.nat(), (seed) => {
      const random = seededRandom(seed);
      const { sent, sound } = disturb(random, cleanFeed(random, step, length), {
        step,
        fixings: step >= HOUR,
      });
      const [actual, clean] = [runLive(sent, options, 97), runLive(sound, options)];
      if (options.every) expect(last(actual)).toEqual(last(clean));
      expect(last(actual.state.estimateEnd())).toEqual(last(clean.state.estimateEnd()));
      expect([...actual.store.keys()].sort()).toEqual([...clean.store.keys()].sort());
    });
    fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
  });

  it('the estimates are the same bytes however the ticks are batched', () => {
    const random = seededRandom(1);
    const { sent } = disturb(random, cleanFeed(random, DAY, 400), { step: DAY, fixings: true });
    const [whole, broken] = [Infinity, 3].map((size) => JSON.stringify(runLive(sent, LIVE, size).estimates));
    expect(broken).toBe(whole);
  });
});

describe('a fixing', () => {
  const ticks = cleanFeed(seededRandom(1), DAY, 120);
  const clean = last(runLive(ticks, LIVE));

  it.each([
    ['corrected', ticks.with(100, { ...ticks[100], rate: 6 })],
    ['corrected after it was rejected', ticks.with(100, { ...ticks[100], rate: 10 * ticks[100].rate })],
    ['filled in', ticks.toSpliced(100, 1)],
  ])('is %s, and the symbol publishes again with an alert', (_, before) => {
    const run = runLive([...before, ticks[100]], LIVE);
    expect(last(run)).toEqual(clean);
    expect(run.estimates.at(-1).alerts).toEqual([
      { kind: 'restated', time: iso(ticks[100].time), message: '1 fixing was corrected or filled in.' },
    ]);
  });

  it('is one of hundreds corrected at once, with exact sums and a forecast within 2%', () => {
    const random = seededRandom(3);
    const sound = cleanFeed(random, DAY, 500);
    const noisy = sound.map((tick, at) =>
      at < 300 ? { ...tick, rate: tick.rate + 0.02 * random.normal() } : tick,
    );
    const wanted = last(runLive(sound, LIVE));
    const { estimates } = runLive([...noisy.slice(0, 499), ...sound.slice(0, 300), sound[499]], LIVE, 50);
    const before = last(runLive(sound.slice(0, 499), LIVE));
    expect({ ...figures(estimates.at(-2)), forecast: null }).toEqual({ ...before, forecast: null });
    expect(Math.abs(estimates.at(-2).forecast.vol.value / before.forecast.vol.value - 1)).toBeLessThan(0.02);
    expect(figures(estimates.at(-1))).toEqual(wanted);
  });

  it('that comes again is a duplicate, and publishes nothing', () => {
    const run = runLive([...ticks, ...ticks], LIVE);
    expect(reasons(run)).toEqual(ticks.map(() => 'duplicate'));
    expect(run.estimates).toHaveLength(101);
  });

  it('is not corrected to a gross error', () => {
    const run = runLive([...ticks, { ...ticks[50], rate: 0 }], LIVE);
    expect([reasons(run), last(run)]).toEqual([['bad-print'], clean]);
  });

  it('is late once its row has been let go', () => {
    const long = cleanFeed(seededRandom(1), DAY, 1200);
    expect(reasons(runLive([...long, { ...long[1000], rate: 5 }], { window: 100 }))).toEqual(['late']);
  });

  it('publishes again under --every only if its period has been published', () => {
    const count = (at) =>
      runLive([...ticks, { ...ticks[at], rate: 5 }], { ...LIVE, every: '1q' }).estimates.length;
    expect([count(110), count(10)]).toEqual([1, 2]);
  });

  it.each([
    ['oldest first', 90, (history) => history],
    ['newest first', 90, (history) => history.toReversed()],
    ['oldest first, after five live fixings', 115, (history) => history],
    ['newest first, after five live fixings', 115, (history) => history.toReversed()],
  ])('of history is taken in %s', (_, split, order) => {
    const run = runLive([...ticks.slice(split), ...order(ticks.slice(0, split))], LIVE);
    expect([reasons(run), last(run)]).toEqual([[], clean]);
  });

  it('of an outage is taken in after the feed has resumed', () => {
    const sent = [
      ...ticks.slice(0, 40),
      ...ticks.slice(100, 105),
      ...ticks.slice(40, 100),
      ...ticks.slice(105),
    ];
    const run = runLive(sent, LIVE);
    expect([reasons(run), last(run)]).toEqual([[], clean]);
  });
});

describe('a misdated run costs only its own ticks', () => {
  const seconds = cleanFeed(seededRandom(2), SECOND, 3000);
  const days = cleanFeed(seededRandom(2), DAY, 150);

  it.each([
    ['two ticks 30 days ahead', seconds, 1000, 2, 30 * DAY],
    ['one tick 25 minutes ahead', seconds, 1000, 1, 25 * MINUTE],
    ['twenty ticks 40 seconds ahead', seconds, 1000, 20, 40 * SECOND],
    ['twenty ticks an hour behind', seconds, 1000, 20, -HOUR],
    ["a feed's first twenty ticks, a day ahead", seconds, 0, 20, DAY],
    ["a feed's first five ticks, years behind", seconds, 0, 5, -9000 * DAY],
    ["a file's last five ticks, a month ahead", seconds, 3000, 5, 30 * DAY],
    ['one fixing dated the next Sunday', days, 60, 1, 5 * DAY],
    ['twenty fixings a month ahead', days, 60, 20, 30 * DAY],
    ['twenty fixings a year ahead', days, 60, 20, 365 * DAY],
    ['twenty fixings before all others', days, 60, 20, -365 * DAY],
    ["a feed's first twenty fixings, two months ahead", days, 0, 20, 60 * DAY],
    ["a file's first five fixings, years behind", days, 0, 5, -9000 * DAY],
  ])('%s', (_, ticks, at, length, by) => {
    const from = Math.min(at, ticks.length - length);
    const run = runToEnd(ticks.toSpliced(at, 0, ...shifted(ticks.slice(from, from + length), by)), LIVE);
    expect(run.rejects).toHaveLength(length);
    expect(last(run)).toEqual(last(runToEnd(ticks, LIVE)));
  });

  it.each([
    [20, 364],
    [5, 365],
    [1, 364],
  ])('and so do %i fixings that are dated %i days behind, among the others', (length, back) => {
    // A year's trend sets the misdated rates apart from those of their dates.
    const ticks = cleanFeed(seededRandom(2), DAY, 400).map((tick, at) => ({
      ...tick,
      rate: tick.rate + at / 100,
    }));
    const sent = ticks.toSpliced(351, length, ...shifted(ticks.slice(351, 351 + length), -back * DAY));
    const run = runLive(sent, { ...LIVE, every: '1y' }, 7);
    expect(reasons(run)).toEqual(Array(length).fill('late'));
    expect(last(run.state.estimateEnd())).toEqual(
      last(runToEnd(ticks.toSpliced(351, length), { ...LIVE, every: '1y' })),
    );
  });

  it('and a real closure delays no estimate', () => {
    const bars = cleanFeed(seededRandom(2), MINUTE, 43);
    const reopened = shifted(bars.slice(40), 16 * HOUR);
    expect(runLive([...bars.slice(0, 40), ...reopened], LIVE).estimates.at(-1).time).toBe(
      iso(reopened[1].time),
    );
  });

  it('and one late tick does not undo a real closure', () => {
    const bars = cleanFeed(seededRandom(2), MINUTE, 80).map((bar, at) =>
      at < 40 ? bar : shifted([bar], 16 * HOUR)[0],
    );
    const run = runToEnd(bars.toSpliced(45, 0, ...shifted([bars[45]], -8 * HOUR)), LIVE);
    expect([reasons(run), last(run)]).toEqual([['late'], last(runToEnd(bars, LIVE))]);
  });
});
