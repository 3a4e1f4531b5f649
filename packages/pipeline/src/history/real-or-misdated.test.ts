import { DAY, MINUTE, seededRandom } from '@driftline/core';
import { describe, expect, it } from 'vitest';
import { cleanFeed } from '../disturbed-feed.ts';
import { runToEnd } from '../test-run.ts';

const days = cleanFeed(seededRandom(1), DAY, 150);
const WEEK = 7 * DAY;
const outcome = (ticks, options = {}) => {
  const { estimates, rejects } = runToEnd(ticks, { only: 'level', window: 'all', ...options });
  const { window, level } = estimates.at(-1);
  return { window, mean: level.mean.toPrecision(11), rejected: rejects.length };
};
const moved = (ticks, { from, to = Infinity, by, jump = 0 }) =>
  ticks.map((tick, at) =>
    at >= from && at < to ? { ...tick, time: tick.time + by, rate: tick.rate + jump } : tick,
  );
const sorted = (ticks) =>
  ticks
    .map((tick, position) => ({ ...tick, origin: { source: 'file', position } }))
    .sort((a, b) => a.time - b.time);

it.each(['1y', 100])('takes in a history, oldest first, that is far longer than a window of %s', (window) => {
  const ticks = cleanFeed(seededRandom(1), DAY, 1400);
  expect(outcome([...ticks.slice(-25), ...ticks.slice(0, -25)], { window })).toEqual(
    outcome(ticks, { window }),
  );
});

describe.each([2, 5, 20])('%i rows beyond a silence of years', (length) => {
  it.each([length, days.length - length])('are real if the rate has moved on by row %i', (from) => {
    const ticks = moved(days, { from, by: 350 * WEEK, jump: -1.2 });
    for (const file of [ticks, ticks.toReversed()])
      expect(outcome(sorted(file))).toMatchObject({ rejected: 0, window: { observations: days.length } });
  });

  it('are misdated if the rate runs on', () => {
    const from = days.length - length;
    const wanted = { ...outcome(days.slice(0, from)), rejected: length };
    expect(outcome(moved(days, { from, by: 104 * WEEK }))).toEqual(wanted);
  });

  it.each([104, -104])('are misdated by %i weeks if they lay among the others in their file', (weeks) => {
    const ticks = moved(days, { from: 70, to: 70 + length, by: weeks * WEEK, jump: 1.2 });
    const wanted = { ...outcome(days.toSpliced(70, length)), rejected: length };
    for (const file of [ticks, ticks.toReversed()]) expect(outcome(sorted(file))).toEqual(wanted);
  });
});

describe('fixings dated behind', () => {
  it.each([5, 10, 20])('are undone if some of %i fall on a weekend, hole or none', (length) => {
    const run = moved(days.slice(100, 100 + length), { from: 0, by: -30 * DAY });
    for (const hole of [0, length])
      expect(outcome(days.toSpliced(100, hole, ...run))).toEqual({
        ...outcome(days.toSpliced(100, hole)),
        rejected: length,
      });
  });

  it.each([1, 2, 3])('are corrections if only a long weekend follows %i of them', (length) => {
    const monday = days.findIndex(({ time }, at) => at > 100 && new Date(time).getUTCDay() === 1);
    const ticks = days
      .toSpliced(monday, length > 1 ? 1 : 0)
      .map((tick, at) => ({ ...tick, rate: 3 + at / 10 }));
    // Even revised to the latest rate, which is what a wrong clock would send.
    const revised = ticks.slice(40, 40 + length).map((tick) => ({ ...tick, rate: ticks[monday - 1].rate }));
    expect(outcome(ticks.toSpliced(monday, 0, ...revised))).toEqual(
      outcome(ticks.toSpliced(40, length, ...revised)),
    );
  });
});

it.each([5, 10, 20])("loses only a feed's first %i bars if they are 25 minutes ahead", (length) => {
  const bars = cleanFeed(seededRandom(1), MINUTE, 100);
  expect(outcome(moved(bars, { from: 0, to: length, by: 25 * MINUTE }))).toEqual({
    ...outcome(bars.slice(length)),
    rejected: length,
  });
});
