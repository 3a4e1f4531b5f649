import { DAY, seededRandom } from '@driftline/core';
import { expect, it } from 'vitest';
import { Backtest } from './backtest.ts';

const START = Date.UTC(2001, 0, 1);

function walk(length, seed = 1) {
  const random = seededRandom(seed);
  let rate = 5;
  return Array.from({ length }, () => (rate += 0.05 * random.normal()));
}

function run(rates, options, runOf = (day) => day) {
  const outcomes = [];
  const backtest = new Backtest({
    step: DAY,
    intraday: false,
    onOutcome: (each) => outcomes.push(each),
    ...options,
  });
  rates.forEach((rate, day) => backtest.update({ time: START + day * DAY, rate, run: runOf(day) }));
  return { results: backtest.finish(), outcomes };
}

const dayOf = (time) => (time - START) / DAY;

it('scores outcomes that lie end to end after the warm-up, and files each under the year of its end', () => {
  const rates = walk(1001);
  const { results, outcomes } = run(rates);
  expect(
    outcomes
      .filter(({ steps }) => steps === 10)
      .map(({ start, end, change }) => [dayOf(start), dayOf(end), change]),
  ).toEqual(
    Array.from({ length: 75 }, (_, at) => 250 + 10 * at).map((day) => [
      day,
      day + 10,
      rates[day + 10] - rates[day],
    ]),
  );
  expect(results[0].years.map(({ year, outcomes }) => [year, outcomes])).toEqual([
    [2001, 114],
    [2002, 365],
    [2003, 271],
  ]);
  expect(results.map(({ notes }) => notes.map(({ code }) => code))).toEqual([[], ['few-outcomes']]);
});

it('gives every forecaster the mean loss of the same outcomes', () => {
  const probabilities = [0.01, 0.025, 0.05, 0.25, 0.5, 0.75, 0.95, 0.975, 0.99];
  const { results, outcomes } = run(walk(700), { horizons: [3] });
  for (const [field, places] of [
    ['loss', [...probabilities.keys()]],
    ['tailLoss', [0, 1, 7, 8]],
  ]) {
    for (const name of ['forecast', 'ewma', 'historical']) {
      const losses = outcomes.flatMap(({ quantiles, change }) =>
        places.map((at) =>
          Math.max(...[0, 1].map((side) => (probabilities[at] - side) * (change - quantiles[name][at]))),
        ),
      );
      expect(results[0].total[field][name]).toBeCloseTo(losses.reduce((a, b) => a + b) / losses.length, 12);
    }
  }
});

it('lets no forecaster see the move that it forecasts', () => {
  const rates = walk(300);
  const [plain, shocked] = [rates, rates.with(299, 50)].map((each) =>
    run(each, { horizons: [1] }).outcomes.at(-1),
  );
  expect(shocked.change).toBeGreaterThan(40);
  expect(shocked.quantiles).toEqual(plain.quantiles);
});

it('scores from a date with all that came before learnt', () => {
  const [whole, late] = [{}, { scoreFrom: Date.UTC(2002, 0, 1) }].map(
    (options) => run(walk(800), options).results[0],
  );
  expect(late.years).toEqual(whole.years.slice(1));
});

it('finds no clustering at 10 steps in independent moves, as it would if outcomes overlapped', () => {
  const [{ total }] = run(walk(10_000), { horizons: [10] }).results;
  for (const { independence, kupiec } of total.coverage) {
    expect(independence.p).toBeGreaterThan(0.001);
    expect(kupiec.p).toBeGreaterThan(0.001);
  }
});

it.each([
  ['a short history', walk(100), {}, 'short-history', /99 moves.*250/],
  ['too few moves for a forecast', walk(15), { warmUp: 0 }, 'short-history', /14 of 14 steps/],
  ['a constant rate', Array(600).fill(2), {}, 'rarely-moves', /349 of 349 steps/],
  [
    'a policy rate',
    Array.from({ length: 2000 }, (_, day) => Math.floor(day / 90) / 4),
    {},
    'rarely-moves',
    /changed on only/,
  ],
  ['a date after the end', walk(300), { scoreFrom: Date.UTC(2030, 0, 1) }, 'no-outcomes', /2030-01-01/],
  [
    'gaps closer than the horizon',
    walk(600),
    { horizons: [10] },
    'no-outcomes',
    /10-step/,
    (day) => day % 10,
  ],
])('says why it cannot score %s', (_, rates, options, code, message, runOf = undefined) => {
  for (const result of run(rates, options, runOf).results)
    expect(result).toMatchObject({
      total: null,
      years: [],
      notes: [{ code, message: expect.stringMatching(message) }],
    });
});

it.each([{ warmUp: -1 }, { scoreFrom: '2020-01-01' }, { horizons: [0] }])('refuses %o', (options) => {
  expect(() => run([], options)).toThrow(/warm-up|scoreFrom|horizons/);
});
