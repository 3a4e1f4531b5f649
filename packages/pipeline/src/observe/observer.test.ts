import { DAY, HOUR, MINUTE, seededRandom } from '@driftline/core';
import { describe, expect, it } from 'vitest';
import { resolvePipeline } from '../options.ts';
import { FirmObservations } from './firm-observations.ts';
import { Observer } from './observer.ts';

const MONDAY = Date.UTC(2024, 0, 1);
const range = (length, at) => Array.from({ length }, (_, index) => at(index));
const isWeekday = (time) => new Date(time).getUTCDay() % 6 !== 0;
const weekdays = (count) =>
  range(2 * count + 2, (day) => MONDAY + day * DAY)
    .filter(isWeekday)
    .slice(0, count);
const wiggle = (times) => times.map((time, index) => [time, 5 + (index % 3) / 100]);
const minutes = (count) => wiggle(range(count, (index) => MONDAY + index * MINUTE));

function observe(rows, options = {}) {
  const observer = new Observer(resolvePipeline(options).forSymbol('X').settings);
  const given = { observations: [], rejects: [] };
  rows.forEach(([time, rate], position) =>
    observer.push({ symbol: 'X', time, rate, origin: { source: 'test', position } }, given),
  );
  observer.end(given);
  const firm = new FirmObservations();
  const batch = firm.push(given);
  batch.observations.push(...firm.end().observations);
  const rejected = batch.rejects.map(({ reason, origin }) => [reason, origin.position]);
  const kept = batch.observations.map(({ time, rate, run }) => [time, rate, run]);
  return { ...batch, rejected, kept, last: batch.observations.at(-1) };
}

describe('the clock', () => {
  it.each([
    ['weekdays with a holiday', weekdays(40).toSpliced(10, 1), 252],
    ['every day', range(40, (day) => MONDAY + day * DAY), 365],
    ['a Friday and a Monday', [MONDAY + 4 * DAY, MONDAY + 7 * DAY], 252],
    ['weeks', range(40, (week) => MONDAY + week * 7 * DAY), 52],
    ['month ends', range(40, (month) => Date.UTC(2000, month, 0)), 12],
    ['quarters', range(40, (quarter) => Date.UTC(2000, 3 * quarter)), 4],
    ['years', range(40, (year) => Date.UTC(1980 + year, 0)), 1],
    ['hours', range(100, (hour) => MONDAY + hour * HOUR), 8760],
    ['seconds', range(200, (second) => MONDAY + second * 1000), 525_600],
  ])('finds the year of %s', (_, times, stepsPerYear) => {
    const { last, rejected } = observe(wiggle(times));
    expect(last.stepsPerYear).toBeCloseTo(stepsPerYear, 9);
    expect(rejected).toEqual([]);
  });

  it.each([3, 5, 30])('gives an eight-hour market 252 sessions a year after %i days', (days) => {
    const times = weekdays(days).flatMap((day) => range(481, (minute) => day + 9 * HOUR + minute * MINUTE));
    const { last } = observe(wiggle(times.slice(400))); // joined late on the first day
    expect(last).toMatchObject({ stepsPerYear: 252 * 480, yearAssumed: false });
  });

  it("keeps a fixing a day when London's midnight crosses UTC's", () => {
    const summer = Date.UTC(2024, 3, 1);
    const times = range(40, (day) => Date.UTC(2024, 2, 1 + day)).map((time) =>
      time < summer ? time : time - HOUR,
    );
    expect(observe(wiggle(times)).last.run).toBe(39);
  });

  it('keeps a fixing a day when snapshots fall either side of midnight', () => {
    const times = range(40, (day) => MONDAY + day * DAY + (day % 2 ? -10 : 10) * MINUTE);
    expect(observe(wiggle(times)).last).toMatchObject({ run: 39, stepsPerYear: 365 });
  });

  it('takes the last tick of each pinned step', () => {
    const { observations } = observe(wiggle(weekdays(15)), { step: '1w' });
    expect(observations.filter(({ corrects }) => !corrects)).toHaveLength(3);
    expect(observations.at(-1).stepsPerYear).toBe(52);
  });
});

describe('fixings', () => {
  const fixings = wiggle(weekdays(30));

  it('replaces a corrected fixing, and counts a repeat and a late one', () => {
    const [time] = fixings.at(-1);
    const { observations, rejected } = observe([
      ...fixings,
      [time + HOUR, 6],
      [time + 2 * HOUR, 6],
      fixings[3],
    ]);
    expect(observations.slice(30)).toMatchObject([{ rate: 6, corrects: true, run: 29 }]);
    expect(rejected).toEqual([
      ['duplicate', 31],
      ['late', 32],
    ]);
  });

  it.each([0, 1, 10, 25, 30])('rejects a tick dated 2099 at position %i, and uses the rest', (position) => {
    const { kept, rejected } = observe(fixings.toSpliced(position, 0, [Date.UTC(2099, 0), 5]));
    expect(rejected).toEqual([['future', position]]);
    expect(kept).toEqual(observe(fixings).kept);
  });

  it.each([364, 3640])('lets no move span a gap of %i days', (days) => {
    const { kept, rejected } = observe([
      ...fixings,
      ...fixings.map(([time, rate]) => [time + days * DAY, rate]),
    ]);
    expect(kept.map(([, , run]) => run)).toEqual(range(60, (index) => index % 30));
    expect(rejected).toEqual([]);
  });

  it('keeps a one-day spike', () => {
    expect(observe(fixings.with(25, [fixings[25][0], 9])).kept[25][1]).toBe(9);
  });
});

describe('intraday ticks', () => {
  const end = MONDAY + 30 * MINUTE;

  it('carries a rate through a short silence, but not through a closure', () => {
    const { kept } = observe([
      ...minutes(30),
      [end + 2 * MINUTE + 5, 5],
      [end + 2 * HOUR, 5.01],
      [end + 2 * HOUR + 1, 5],
    ]);
    expect(kept.slice(30)).toEqual([
      [end, 5.02, 30],
      [end + MINUTE, 5.02, 31],
      [end + 2 * MINUTE + 5, 5, 32],
      [end + 2 * HOUR + 1, 5, 0],
    ]);
  });

  it('lets the later of two ticks with one time win, and the latest time in a step', () => {
    const { last, rejected } = observe([
      ...minutes(30),
      [end + 9, 5],
      [end + 9, 5.01],
      [end + 3, 5.02],
      [end - 1, 5],
    ]);
    expect(last).toMatchObject({ time: end + 9, rate: 5.01, run: 30 });
    expect(rejected).toEqual([['late', 33]]);
  });

  it.each([0, 29])('rejects an empty book at position %i, with one neighbour', (position) => {
    const rows = minutes(30).with(position, [MONDAY + position * MINUTE, 0]);
    expect(observe(rows).rejected).toEqual([['bad-print', position]]);
  });

  it.each([30 * MINUTE, HOUR])('takes the night for a closure between bars of %i ms', (step) => {
    const bars = (8 * HOUR) / step + 1;
    const times = weekdays(20).flatMap((day) => range(bars, (bar) => day + 9 * HOUR + bar * step));
    expect(observe(wiggle(times)).kept.map(([, , run]) => run)).toEqual(
      times.map((_, index) => index % bars),
    );
  });

  it.each([1, 2, 25])('rejects a lone print at position %i', (position) => {
    const rows = minutes(30).with(position, [MONDAY + position * MINUTE, 50.1]);
    const { kept, rejected } = observe(rows);
    expect(rejected).toEqual([['bad-print', position]]);
    expect(kept[position][1]).toBe(rows[position - 1][1]);
    expect(observe(rows, { keepPrints: true }).kept[position][1]).toBe(50.1);
  });

  it('rejects two different wrong prints running, and a wrong print right after a jump', () => {
    const changes = { 15: 5.4, 16: 4.7, 26: 4.5 };
    const rows = minutes(40).map(([time, rate], index) => [
      time,
      changes[index] ?? (index < 25 ? rate : rate + 0.5),
    ]);
    expect(observe(rows).rejected).toEqual([15, 16, 26].map((position) => ['bad-print', position]));
  });

  it('rejects a run of zeros, and a run of ticks from a wrong clock', () => {
    const rows = minutes(60).map(([time, rate], index) => [
      index >= 40 && index < 50 ? time + 9999 * DAY : time,
      index >= 25 && index < 28 ? 0 : rate,
    ]);
    const { rejected, last } = observe(rows);
    expect(rejected).toEqual([
      ...range(3, (index) => ['bad-print', 25 + index]),
      ...range(10, (index) => ['future', 40 + index]),
    ]);
    expect(last.run).toBe(59);
  });

  it.each([0.5, -4])('keeps a jump of %d that stays', (jump) => {
    const rows = minutes(40).map(([time, rate], index) => [time, index < 25 ? rate : rate + jump]);
    expect(observe(rows).kept.map(([time, rate]) => [time, rate])).toEqual(rows);
  });

  it('seldom rejects a good print while it learns the size of moves', () => {
    const { normal } = seededRandom(2);
    const opening = (rate = 5) =>
      range(60, (second) => [MONDAY + second * 1000, (rate += 0.0002 * normal())]);
    expect(
      range(2000, () => observe(opening())).filter(({ rejected }) => rejected.length).length,
    ).toBeLessThan(4);
  });

  it('rejects nothing from a clean walk, or from quotes that flip', () => {
    const { normal, uniform } = seededRandom(1);
    let rate = 5;
    for (const next of [() => (rate += 0.0002 * normal()), () => (uniform() < 0.5 ? 5 : 5.01)]) {
      expect(observe(range(50_000, (second) => [MONDAY + second * 1000, next()])).rejected).toEqual([]);
    }
  });
});
