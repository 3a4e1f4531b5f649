import { DAY, HOUR, seededRandom } from '@driftline/core';
import { fredSeries, hasData } from '@driftline/testing/data';
import { describe, expect, it } from 'vitest';
import { cleanFeed } from '../disturbed-feed.ts';
import { runLive, runToEnd } from '../test-run.ts';

const options = { only: 'vol' };
const ticksOf = (rates, step = DAY) =>
  rates.map((rate, at) => ({ symbol: 'X', time: 12_000 * DAY + at * step, rate }));
const rejected = (rates, step = DAY, more = {}) =>
  runToEnd(ticksOf(rates, step), { ...options, ...more }).rejects.map(({ input }) => JSON.parse(input).rate);
const flat = (rate, length) => Array(length).fill(rate);
const walk = cleanFeed(seededRandom(1), DAY, 120).map(({ rate }) => rate);

describe('a gross error is rejected', () => {
  it.each([
    ['a zero', 50, 1, 0],
    ['a week of zeros', 50, 7, 0],
    ['a zero at the start', 0, 1, 0],
    ['a zero among the first', 2, 1, 0],
    ['a zero at the end', 119, 1, 0],
    ['a point shifted right', 50, 1, 10],
    ['decimals among percent', 50, 12, 0.01],
    ['basis points for two months', 50, 40, 100],
    ['a shifted run at the start', 0, 5, 0.1],
    ['a shifted run at the end', 110, 10, 10],
  ])('%s', (_, at, length, factor) => {
    for (const sign of [1, -1]) {
      const rates = walk.map(
        (rate, index) => sign * rate * (index >= at && index < at + length ? factor : 1) || 0,
      );
      expect(rejected(rates)).toEqual(rates.slice(at, at + length));
      expect(rejected(rates, HOUR)).toEqual(rates.slice(at, at + length));
      expect(rejected(rates, DAY, { keepPrints: true })).toEqual([]);
    }
  });

  it.each([1, 10])('%i in basis points among rates near zero', (length) => {
    const rates = flat([0.08, 0.09, 0.08, 0.07], 20).flat();
    const wrong = rates.slice(41, 41 + length).map((rate) => 100 * rate);
    expect(rejected(rates.toSpliced(41, length, ...wrong))).toEqual(wrong);
  });

  it('a holiday in a rate that has never changed, or changes by decision', () => {
    expect(rejected([...flat(5.25, 30), 0, 0, ...flat(5.25, 5)])).toEqual([0, 0]);
    expect(rejected([...flat(5.25, 30), ...flat(525, 9), ...flat(5.25, 5)])).toEqual(flat(525, 9));
    expect(rejected([...flat(1.25, 30), ...flat(1, 30), 0, ...flat(1, 5)])).toEqual([0]);
  });
});

describe('a real move stays', () => {
  it.each([
    ['a spike that doubles the rate', walk.with(50, 2.2 * walk[50])],
    ['a cut from 0.25 to 0', [...flat(0.5, 30), ...flat(0.25, 30), 0]],
    ['such a cut as the first change', [...flat(0.25, 30), ...flat(0, 5)]],
    ['a cut from 1 to 0.1 at the end', [...flat(1.25, 30), ...flat(1, 30), 0.1]],
    ['a bill that touches zero', [...flat([0.02, 0.01, 0.01, 0.03], 10).flat(), 0, 0.02, 0.01, 0.1, 0.01]],
    ['the end of a spike, by a factor of ten', [...walk.slice(0, 100), 30, 10 * walk[99], walk[99]]],
    ['a new unit that lasts', walk.map((rate, at) => (at < 40 ? rate : rate * 100))],
  ])('%s', (_, rates) => {
    expect(rejected(rates)).toEqual([]);
  });

  it.each([{}, { step: '8h' }])("a funding rate's spikes, under %j", (more) => {
    const rates = flat(1e-4, 60).with(6, 4e-5).with(15, -2e-5).with(27, 1e-3).with(40, 0).with(50, 75e-4);
    expect(rejected(rates, 8 * HOUR, more)).toEqual([]);
  });

  it.skipIf(!hasData).each(['fred-sofr.csv', 'fred-dff.csv', 'fred-dtb3.csv'])(
    'every fixing of %s',
    (name) => {
      const { dates, rates } = fredSeries(name);
      const ticks = dates.map((date, at) => ({ symbol: 'X', time: Date.parse(date), rate: rates[at] }));
      expect(runToEnd(ticks, { only: 'level' }).rejects).toEqual([]);
    },
  );

  it('and a cut to zero is published at once', () => {
    const rates = [...flat(0.5, 30), ...flat(0.25, 30), 0];
    expect(runLive(ticksOf(rates), { ...options, every: 'step' }).estimates.at(-1).level.last).toBe(0);
  });
});

it('takes a blank side of a quote as unchanged, through a restart', () => {
  const quotes = [{ bid: 4 }, { ask: 4.5 }, { bid: 4.25 }, { bid: 4, ask: 4.25 }, { ask: 4.5 }];
  const ticks = ticksOf(flat(0, 5)).map((tick, at) => ({ ...tick, quote: quotes[at] }));
  const { estimates, rejects } = runLive(ticks, { ...options, every: 'step', step: '1d' }, 1);
  expect(rejects).toMatchObject([{ reason: 'missing', message: 'no rate, and no ask so far' }]);
  expect(estimates.map(({ level }) => level.last)).toEqual([4.25, 4.375, 4.125, 4.25]);
});
