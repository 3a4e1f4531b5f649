import { randomLcg, randomNormal } from 'd3-random';
import { from, lastValueFrom, toArray } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { toObservations, withBaskets, withoutRevisions } from '../operators.ts';
import { resolvePipeline } from '../options.ts';
import { PipelineState } from '../state/pipeline-state.ts';
import { runLive, runToEnd } from '../test-run.ts';

const DAY = 864e5;
const START = Date.UTC(2021, 0, 4);
const LIGHT = { every: 'step', only: 'vol,forecast,alerts', window: 100 };
const SPREAD = { S: { A: 1, B: -1 } };
const MEAN = { S: ['A', 'B', 'C'] };

/** Rates by step, far apart in level, that move together. A symbol is left out where `has` says so. */
function table(steps, { has = () => true, spacing = DAY, seed = 1 } = {}) {
  const normal = randomNormal.source(randomLcg(seed))(0, 0.03);
  const rates = { A: 5, B: 8, C: 14 };
  return Array.from({ length: steps }, (_, step) => {
    const common = normal();
    for (const symbol in rates) rates[symbol] += common + normal() / 2;
    const present = Object.entries(rates).filter(([symbol]) => has(symbol, step));
    return { time: START + step * spacing, rates: Object.fromEntries(present) };
  });
}
const ticksOf = (rows) =>
  rows.flatMap(({ time, rates }) => Object.entries(rates).map(([symbol, rate]) => ({ symbol, time, rate })));
const spreadOf = (rows) =>
  rows.flatMap(({ time, rates: { A, B } }) => (A && B ? { symbol: 'S', time, rate: A - B } : []));
const ofBasket = ({ estimates }) => estimates.filter(({ symbol }) => symbol === 'S');
const figures = (run) => ofBasket(run).map((estimate) => ({ ...estimate, config: '' }));
const withoutSection = ({ notes, ...rest }) => ({
  ...rest,
  basket: undefined,
  weighting: undefined,
  notes: notes.filter(({ field }) => !field.startsWith('basket')),
});
const silence = ({ notes }) => notes.find(({ code }) => code === 'silent-member')?.message;

function feeder(options, how) {
  const state = new PipelineState(resolvePipeline(options, { live: true }), how);
  return Object.assign((ticks) => state.estimate(state.observe({ ticks, rejects: [] })), { state });
}

describe('a basket equals its sum, computed beforehand', () => {
  const holidays = (symbol, step) => step < 20 || (step + symbol.charCodeAt(0) * 7) % 23 !== 0;
  test.each([
    ['daily, with different holidays', table(200, { has: holidays }), LIGHT],
    ['monthly estimates over all history', table(200, { has: holidays }), { every: '1mo', window: 'all' }],
    [
      'with a member that starts late',
      table(150, { has: (symbol, step) => symbol !== 'B' || step > 60 }),
      LIGHT,
    ],
    ['minutes', table(200, { spacing: 6e4 }), LIGHT],
    ['ticks within a minute', table(900, { spacing: 1e4 }), { ...LIGHT, every: '5m' }],
    [
      'minutes with a closure',
      table(400, { spacing: 6e4, has: (_, step) => step < 100 || step > 300 }),
      LIGHT,
    ],
    ['hours, under a daily step', table(900, { spacing: 36e5 }), { ...LIGHT, step: '1d', every: '1w' }],
  ])('%s', (_, rows, options) => {
    const expected = figures(runToEnd(spreadOf(rows), options));
    expect(expected.length).toBeGreaterThan(5);
    const actual = figures(runToEnd(ticksOf(rows), { ...options, baskets: SPREAD }));
    expect(actual.map(withoutSection)).toEqual(expected.map(withoutSection));
  });

  test('whatever the holidays of a member without weight', () => {
    const rows = table(120, {
      has: (symbol, step) => symbol !== 'C' || (step % 9 !== 8 && (step < 60 || step > 90)),
    });
    const actual = figures(runToEnd(ticksOf(rows), { ...LIGHT, baskets: { S: { ...SPREAD.S, C: 0 } } }));
    expect(actual.map(withoutSection)).toEqual(figures(runToEnd(spreadOf(rows), LIGHT)).map(withoutSection));
  });

  test('with the year of the hours that its members share', () => {
    const opens = { A: 7, B: 13, C: 99 };
    const has = (symbol, step) =>
      ((step / 6) % 24) - opens[symbol] >= 0 && ((step / 6) % 24) - opens[symbol] < 9;
    const rows = table(6 * 24 * 5, { spacing: 6e5, has });
    const options = { only: 'vol' };
    const [actual] = figures(runToEnd(ticksOf(rows), { ...options, baskets: SPREAD }));
    const [expected] = figures(runToEnd(spreadOf(rows), options));
    expect(actual.window.stepsPerYear).toBe(252 * 17);
    expect([actual.window, actual.vol]).toEqual([expected.window, expected.vol]);
  });

  test('in decimal arithmetic, where equal moves of both legs are no move', () => {
    const rows = table(300).map(({ time, rates: { A, B } }) => ({
      time,
      rates: { A: Number(A.toFixed(2)), B: Number((B - 3).toFixed(2)) },
    }));
    const exact = spreadOf(rows).map((tick) => ({ ...tick, rate: Number(tick.rate.toFixed(2)) }));
    const [{ forecast: expected }] = figures(runToEnd(exact, { only: 'forecast' }));
    const [{ forecast }] = figures(runToEnd(ticksOf(rows), { only: 'forecast', baskets: SPREAD }));
    expect(forecast.vol.value).toBeCloseTo(expected.vol.value, 9);
    expect(forecast.horizons[0].moves[0]).toBeCloseTo(expected.horizons[0].moves[0], 9);
  });

  test('in a backtest, which takes observations', async () => {
    const rows = table(100, { has: holidays });
    const observed = async (ticks, options) => {
      const config = resolvePipeline(options);
      const operators = [toObservations(new PipelineState(config)), withoutRevisions(), withBaskets(config)];
      const batches = await lastValueFrom(from([ticks]).pipe(...operators, toArray()));
      const own = batches.flatMap(({ observations }) => observations).filter(({ symbol }) => symbol === 'S');
      return own.map(({ time, rate, run, quiet }) => ({ time, rate, run, quiet }));
    };
    const expected = await observed(spreadOf(rows), {});
    expect(expected.length).toBeGreaterThan(90);
    expect(await observed(ticksOf(rows), { baskets: SPREAD })).toEqual(expected);
  });
});

describe('the order of the members', () => {
  const rows = table(160, {
    has: (symbol, step) => symbol !== 'B' || (step % 31 !== 30 && (step < 70 || step > 100)),
  });
  const ticks = ticksOf(rows);
  const options = { ...LIGHT, baskets: MEAN };
  const expected = ofBasket(runToEnd(ticks, options));

  test('a file that lists one symbol after another gives the same', () => {
    const grouped = ticks.toSorted((a, b) => a.symbol.localeCompare(b.symbol));
    expect(ofBasket(runToEnd(grouped, options))).toEqual(expected);
  });

  test('so does a live feed, and a restart anywhere', () => {
    expect(ofBasket(feeder(options)(ticks))).toEqual(expected.slice(0, -1));
    expect(ofBasket(runLive(ticks, options, 7))).toEqual(expected.slice(0, -1));
  });

  test.each([1, 2, 3])('so do members in states of their own, in any interleaving (%i)', (seed) => {
    const random = randomLcg(seed);
    const forwarded = ['A', 'B', 'C'].map(
      (member) =>
        feeder(options, { forwards: true })(ticks.filter(({ symbol }) => symbol === member)).forwarded,
    );
    const owner = feeder(options, { forwards: true });
    const estimates = [];
    while (forwarded.some(({ length }) => length)) {
      const some = forwarded[Math.floor(3 * random())].splice(0, 80 * random());
      estimates.push(...owner(JSON.parse(JSON.stringify(some))).estimates);
    }
    expect(estimates).toEqual(expected.slice(0, -1));
  });
});

describe('quotes that settle on different steps', () => {
  const random = randomLcg(2);
  const rows = table(2400, {
    spacing: 3e4,
    has: (symbol, step) => random() < { A: 0.7, B: 0.08, C: 0 }[symbol] && (step < 1000 || step > 1700),
  });
  const ticks = ticksOf(rows);
  const options = { every: 'step', only: 'vol', baskets: SPREAD };
  const run = runToEnd(ticks, options);

  test('are joined at the longer, as under that --step', () => {
    const stepOf = (symbol) =>
      525_600 / run.estimates.find((each) => each.symbol === symbol).window.stepsPerYear;
    expect(['A', 'B', 'S'].map(stepOf)).toEqual([1, 5, 5]);
    const levels = (given) =>
      ofBasket(given)
        .map(({ time, level }) => [Math.floor(Date.parse(time) / 3e5), level.last])
        .slice(-120, -1);
    expect(levels(run)).toEqual(levels(runToEnd(ticks, { ...options, step: '5m' })));
  });

  test('in any order of the members, and across restarts', () => {
    const grouped = ticks.toSorted((a, b) => a.symbol.localeCompare(b.symbol));
    expect(ofBasket(runToEnd(grouped, options))).toEqual(ofBasket(run));
    expect(ofBasket(runLive(ticks, options, 50))).toEqual(ofBasket(runLive(ticks, options)));
  });
});

describe('a silent member', () => {
  const rows = table(200, { has: (symbol, step) => symbol !== 'B' || step < 80 || step >= 150 });
  const stepOf = ({ time }) => (Date.parse(time) - START) / DAY;

  test('holds a live basket back for the grace, and is then named', () => {
    const feed = feeder({ ...LIGHT, baskets: MEAN, grace: 5 });
    expect(
      ofBasket(feed(ticksOf(rows.slice(0, 87))))
        .map(stepOf)
        .at(-1),
    ).toBe(79);
    const [next] = ofBasket(feed(ticksOf(rows.slice(87, 88))));
    expect([stepOf(next), silence(next)]).toEqual([85, expect.stringContaining('"B"')]);
  });

  test('makes no move in a mean, when it goes or when it returns', () => {
    const leaps = rows.map(({ time, rates }, step) => ({
      time,
      rates: { ...rates, ...(step >= 150 && { B: rates.B + 6 }) },
    }));
    const estimates = ofBasket(runToEnd(ticksOf(leaps), { ...LIGHT, baskets: MEAN }));
    const at = (step) => estimates.find((estimate) => stepOf(estimate) === step);
    const change = (symbol) => rows[120].rates[symbol] - rows[79].rates[symbol];
    expect(at(120).level.last - at(79).level.last).toBeCloseTo((change('A') + change('C')) / 2, 10);
    const { A, B, C } = leaps[150].rates;
    expect(at(150).level.last).toBeCloseTo((A + B + C) / 3, 12);
    expect(silence(at(150))).toBeUndefined();
    // A move of the mean has a sd of 0.03 × √(1 + 1/12) a day.
    expect(at(199).vol.value / (0.0312 * Math.sqrt(365))).toBeCloseTo(1, 0);
    expect(estimates.flatMap(({ alerts }) => alerts).filter(({ kind }) => kind === 'extreme-move')).toEqual(
      [],
    );
  });

  test('leaves a spread as it stood, and then it equals the sum again', () => {
    const estimates = figures(runToEnd(ticksOf(rows), { ...LIGHT, baskets: SPREAD }));
    const waiting = estimates.filter(silence);
    expect(waiting.map(stepOf)).toEqual(Array.from({ length: 60 }, (_, at) => 90 + at));
    expect(new Set(waiting.map(({ window, level }) => `${window.to} ${level.last}`)).size).toBe(1);
    const { sequence, ...expected } = figures(runToEnd(spreadOf(rows), LIGHT)).at(-1);
    expect(estimates.at(-1)).toEqual({ ...expected, weighting: 'spread', sequence: sequence + 60 });
  });

  /** The quotes of B from step 100 on come after all the others'. */
  const backlogOf = (ticks) => [
    ...ticks.slice(0, 300),
    ...ticks.slice(300).toSorted((a, b) => Number(a.symbol === 'B') - Number(b.symbol === 'B')),
  ];

  test.each([MEAN, SPREAD])(
    'whose backlog of quotes comes after all is filled in, in few repairs: %j',
    (baskets) => {
      const ticks = ticksOf(table(480, { spacing: 6e5 }));
      const options = { only: 'vol,alerts', baskets };
      const [actual, expected] = [backlogOf(ticks), ticks].map((given) => ofBasket(feeder(options)(given)));
      expect(actual.at(-1).window).toEqual(expected.at(-1).window);
      expect(actual.at(-1).vol.value).toBeCloseTo(expected.at(-1).vol.value, 9);
      const restated = actual.filter(({ alerts }) => alerts.some(({ kind }) => kind === 'restated'));
      expect(restated.length).toBeLessThan(80);
    },
  );

  test('whose quotes are older than the rows held is reported once', () => {
    const ticks = backlogOf(ticksOf(table(2200, { spacing: 6e4 })));
    expect(feeder({ only: 'vol', every: '1d', window: 50, baskets: MEAN })(ticks).rejects).toEqual([
      { reason: 'bad-basket', message: expect.stringMatching(/without "B".* raise --grace/) },
    ]);
  });

  test('is given up in another state only by a mark', () => {
    const options = { ...LIGHT, baskets: MEAN };
    const ticks = ticksOf(rows.slice(0, 120));
    const feed = feeder(options, { forwards: true });
    const before = ofBasket(feed(feed(ticks).forwarded));
    expect(stepOf(before.at(-1))).toBe(79);
    const marks = feed.state.overdue();
    expect([...before, ...ofBasket(feed(marks))]).toEqual(ofBasket(feeder(options)(ticks)));
    expect(feed.state.overdue(marks)).toEqual([]);
  });
});

describe("a member's past carries through", () => {
  const rows = table(150);
  const ticks = ticksOf(rows);
  const isAt = (member, step) => (tick) => tick.symbol === member && tick.time === rows[step].time;
  const finalOf = (given) => {
    const { level, vol, forecast, window } = ofBasket(runToEnd(given, { ...LIGHT, baskets: SPREAD })).at(-1);
    return { level, vol, forecast, window };
  };
  const expectClean = (given) => {
    const [actual, expected] = [finalOf(given), finalOf(ticks)];
    expect({ ...actual, vol: 0, level: 0 }).toEqual({ ...expected, vol: 0, level: 0 });
    expect(actual.vol.value).toBeCloseTo(expected.vol.value, 9);
    expect(actual.level.mean).toBeCloseTo(expected.level.mean, 9);
  };

  test.each([149, 140, 60])('a correction of step %i', (step) => {
    const wrong = ticks.map((tick) => (isAt('B', step)(tick) ? { ...tick, rate: tick.rate + 0.4 } : tick));
    const given = [...wrong, ticks.find(isAt('B', step))];
    expectClean(given);
    const { alerts } = ofBasket(runLive(given, { ...LIGHT, baskets: SPREAD })).at(-1);
    expect(alerts.map(({ kind }) => kind)).toContain('restated');
  });

  test('a fixing that is filled in', () => {
    expectClean([...ticks.filter((tick) => !isAt('A', 120)(tick)), ticks.find(isAt('A', 120))]);
  });

  test('a correction that the member rejects is not taken', () => {
    expectClean([...ticks, { ...ticks.find(isAt('B', 140)), rate: 0 }]);
  });

  test.each(['A', 'AB'])('a misdated run of %s', (members) => {
    const misdated = ticksOf(rows.slice(100, 105))
      .filter(({ symbol }) => members.includes(symbol))
      .map((tick) => ({ ...tick, time: tick.time + 30 * DAY + 36e5, rate: tick.rate + 0.2 }));
    expectClean([...ticks.slice(0, 300), ...misdated, ...ticks.slice(300)]);
  });

  test('history that comes after the live ticks', () => {
    const given = [...ticks.slice(330), ...ticks.slice(0, 330)];
    const [actual, expected] = [finalOf(given), finalOf(ticks)];
    expect(actual.window).toEqual(expected.window);
    expect(actual.vol.value).toBeCloseTo(expected.vol.value, 9);
  });
});

describe('a basket that is added to stored symbols', () => {
  const ticks = ticksOf(table(120));
  const options = { ...LIGHT, window: 200 };
  const resumed = (before, after) => {
    const feed = feeder({ ...options, baskets: after });
    feed.state.load(runLive(ticks.slice(0, 300), { ...options, baskets: before }).store.values());
    return ofBasket(feed(ticks.slice(300)));
  };
  const expected = ofBasket(runLive(ticks, { ...options, baskets: SPREAD })).slice(-20);
  const unnumbered = (estimates) => estimates.map((estimate) => ({ ...estimate, sequence: 0, alerts: [] }));

  test("starts from its members' rows", () => {
    const estimates = resumed({}, SPREAD);
    expect(unnumbered(estimates)).toEqual(unnumbered(expected));
    expect(estimates[0].sequence).toBe(1);
  });

  test('takes new weights, and goes on counting', () => {
    const estimates = resumed({ S: { A: 2, C: -1 } }, SPREAD);
    expect(unnumbered(estimates)).toEqual(unnumbered(expected));
    expect(estimates[0].sequence).toBe(expected[0].sequence);
  });

  test("cannot take a stored symbol's name", () => {
    expect(() => resumed({}, { C: ['A', 'B'] })).toThrow('basket "C": a series already has that name');
  });
});

describe('what is refused', () => {
  const many = Array.from({ length: 201 }, (_, at) => `M${at}`);
  test.each([
    [{ basket: 'S' }, 'name the members'],
    [{ basket: 'S=' }, 'expected members'],
    [{ basket: 'S=A:1,B' }, '"B" has no weight'],
    [{ basket: 'S=A:1,A:2' }, '"A" is listed twice'],
    [{ basket: 'S=A:0,B:0' }, 'every weight is zero'],
    [{ basket: 'S=A:1e99' }, 'the weight of "A"'],
    [{ basket: 'A=A,B' }, 'the name of one of its members'],
    [{ basket: ['S=A,B', 'S=A,C'] }, 'defined twice'],
    [{ basket: ['S=A,B', 'T=S,C'] }, '"S" is a basket'],
    [{ basket: 'S=A,B', symbols: { S: { step: '1d' } } }, 'step is an option of its members'],
    [{ baskets: { S: many } }, '201 members; the limit is 200'],
    [{ baskets: { S: { A: 'one' } } }, 'baskets.S: expected'],
    [
      { basket: 'S=A,B', unit: 'percent', symbols: { B: { unit: 'bp' } } },
      '"A" is in percent, but "B" is in bp',
    ],
  ])('%j', (options, message) => {
    expect(() => resolvePipeline(options)).toThrow(message);
  });

  const weekly = table(200, { has: (symbol, step) => (symbol === 'B' ? step % 7 === 0 : step > 140) });
  const bars = table(200, {
    spacing: 6e4,
    has: (symbol, step) => (symbol === 'B' ? step % 5 === 0 : step > 70),
  });
  const apart = table(900, { has: (symbol, step) => step % 7 === (symbol === 'B' ? 0 : 2) });
  test.each([
    ['an unknown member', table(80), { S: ['A', 'X'] }, 'no observation has come for "X"'],
    ['different steps', weekly, SPREAD, '"A" has a step of 1d, but "B" has a step of 1w'],
    ['bars of different steps', bars, SPREAD, '"A" has a step of 1m, but "B" has a step of 5m'],
    ['no common dates', apart, SPREAD, 'no step at which all its members have a rate'],
  ])('%s stops a replay, and is said once on a live feed', (_, rows, baskets, message) => {
    const options = { only: 'vol', every: '1y', baskets };
    expect(() => runToEnd(ticksOf(rows), options)).toThrow(message);
    expect(feeder(options)(ticksOf(rows)).rejects).toEqual([
      { reason: 'bad-basket', message: expect.stringContaining(message) },
    ]);
  });
});

test('tenors are given, or read from names', () => {
  const { baskets } = resolvePipeline({ basket: 'S=US2Y,DGS3MO,X,Y', symbols: { X: { tenor: '18mo' } } });
  expect(baskets.get('S').tenors).toEqual([2, 0.25, 1.5, null]);
});

test('its stored state does not grow with the stream', () => {
  const rows = table(4500, { has: (symbol, step) => symbol !== 'B' || step % 50 !== 49 });
  const bytes = (steps) =>
    [...runLive(ticksOf(rows.slice(0, steps)), { only: 'vol', window: 100, baskets: MEAN }).store.values()]
      .filter(({ symbol }) => symbol === 'S')
      .reduce((sum, { value }) => sum + value.length, 0);
  expect(bytes(4500)).toBeLessThan(1.05 * bytes(4500 - 3072));
});
