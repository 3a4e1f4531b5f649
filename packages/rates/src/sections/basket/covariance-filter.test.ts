import { DAY, MINUTE, seededRandom } from '@driftline/core';
import { dot, invert, spectrumOf } from '@driftline/numerics';
import { describe, expect, it } from 'vitest';
import { CovarianceFilter } from './covariance-filter.ts';

const year = { stepsPerYear: 1 };
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Rows of rates whose moves have the given vols, and one correlation between every pair. */
function walks(length, vols, { correlation = 0.9, seed = 1 } = {}) {
  const { normal } = seededRandom(seed);
  let rates = vols.map(() => 100);
  return Array.from({ length }, () => {
    const common = Math.sqrt(correlation) * normal();
    return (rates = rates.map(
      (rate, at) => rate + vols[at] * (common + Math.sqrt(1 - correlation) * normal()),
    ));
  });
}

function filterFor(size, step = DAY) {
  return new CovarianceFilter({
    step,
    intraday: step < DAY,
    tenors: Array.from({ length: size }, (_, at) => at + 1),
  });
}

/** The reading after each row. */
function readings(rows, { step = DAY, runOf = (at) => at } = {}) {
  const filter = filterFor(rows[0].length, step);
  return rows.map(
    (rates, at) => (filter.update({ time: at * step, rates, run: runOf(at) }), filter.read(year)),
  );
}

function expectSound({ vol, correlation, factors }) {
  expect(vol.every((each) => each > 0 && each < Infinity)).toBe(true);
  expect(invert(correlation)).not.toBeNull();
  expect(correlation).toEqual(
    correlation.map((row, i) => row.map((_, j) => (i === j ? 1 : correlation[j][i]))),
  );
  for (const [i, one] of factors.entries())
    for (const [j, other] of factors.entries())
      expect(dot(one.loadings, other.loadings)).toBeCloseTo(Number(i === j), 6);
}

describe('on daily moves', () => {
  const vols = [1, 5, 2];
  const rows = walks(3000, vols);
  const all = readings(rows);

  it('is right on average for a constant covariance', () => {
    const settled = all.slice(200);
    vols.forEach((vol, at) =>
      expect(mean(settled.map((each) => (each.vol[at] / vol) ** 2))).toBeCloseTo(1, 1),
    );
    expect(Math.abs(mean(settled.map(({ correlation }) => correlation[0][1])) - 0.9)).toBeLessThan(0.015);
  });

  it('has no figures before 20 moves, and sound ones from then on', () => {
    expect(all[19]).toMatchObject({ ok: false, reason: 'few-members' });
    all.slice(20, 60).forEach(expectSound);
  });

  it.each([1e-4, 100])('scales with a unit of %d', (unit) => {
    const rounded = rows.slice(0, 300).map((rates) => rates.map(Math.round));
    const [one, other] = [1, unit].map((each) =>
      readings(rounded.map((rates) => rates.map((rate) => rate * each))).at(-1),
    );
    one.vol.forEach((vol, at) => expect(other.vol[at] / unit / vol).toBeCloseTo(1, 8));
    expect(other.correlation[0][2]).toBeCloseTo(one.correlation[0][2], 8);
  });

  it('does not depend on the order of the members', () => {
    const turned = readings(rows.slice(0, 300).map((rates) => rates.toReversed())).at(-1);
    all[299].vol.forEach((vol, at) => expect(turned.vol[2 - at]).toBeCloseTo(vol, 8));
    expect(turned.correlation[2][1]).toBeCloseTo(all[299].correlation[0][1], 8);
  });

  it('follows a threefold rise in vol faster than RiskMetrics at 0.97', () => {
    const risen = rows
      .slice(0, 521)
      .map((rates, day) => rates.map((rate, at) => rate + (day > 500 ? 2 * (rate - rows[500][at]) : 0)));
    expect(readings(risen).at(-1).vol[1] / all[520].vol[1]).toBeGreaterThan(Math.sqrt(9 - 8 * 0.97 ** 20));
  });

  it('learns that one member moves more on one weekday', () => {
    const { normal } = seededRandom(2);
    let level = 0;
    const weekly = readings(
      rows.slice(0, 1400).map(([rate], day) => [rate, (level += (day % 7 === 3 ? 3 : 1) * normal())]),
    );
    const before = (weekday, member) =>
      mean(weekly.filter((_, day) => day > 700 && (day + 1) % 7 === weekday).map(({ vol }) => vol[member]));
    expect(before(3, 1) / before(5, 1)).toBeGreaterThan(1.3);
    expect(Math.abs(before(3, 0) / before(5, 0) - 1)).toBeLessThan(0.15);
  });

  it('takes no move across a gap', () => {
    const jumped = rows
      .slice(0, 200)
      .map((rates, day) => rates.map((rate) => rate + (day >= 150 ? 1000 : 0)));
    const runOf = (day) => day % 150;
    const [plain, after] = [rows.slice(0, 200), jumped].map((each) => readings(each, { runOf }));
    expect(after[199].vol[0]).toBeCloseTo(plain[199].vol[0], 8);
    expect(after[150].factors[0].move).toBe(0);
  });
});

describe('members that come and go', () => {
  const rows = walks(1500, [1, 2, 3, 4], { correlation: 0.98 });
  const without = (isMissing) =>
    readings(rows.map((rates, day) => rates.map((rate, at) => (isMissing(day, at) ? NaN : rate))));
  const meanCorrelation = (some, i, j) => mean(some.map(({ correlation }) => correlation[i][j]));

  it('keep their correlations through holidays of their own', () => {
    const settled = without((day, at) => day % 10 === (at < 2 ? 0 : 5)).slice(500);
    expect(meanCorrelation(settled, 0, 3)).toBeCloseTo(0.98, 2);
    expect(meanCorrelation(settled, 0, 1)).toBeCloseTo(0.98, 2);
  });

  it('have figures 20 moves after they join, which the long past of the others does not dilute', () => {
    const all = without((day, at) => at < 2 && day < 1000);
    expect([all[1019].members, all[1020].members]).toEqual([
      [2, 3],
      [0, 1, 2, 3],
    ]);
    all.slice(1020, 1040).forEach(expectSound);
    expect(meanCorrelation(all.slice(1020, 1060), 0, 3)).toBeGreaterThan(0.95);
  });

  it.each([100, 600])('lose their figures in a silence of %i days, which makes no move', (days) => {
    const all = without((day, at) => at === 1 && day >= 500 && day < 500 + days);
    expect([all[515].members, all[530].members]).toEqual([
      [0, 1, 2, 3],
      [0, 2, 3],
    ]);
    const back = all.slice(525 + days, 625 + days);
    expect(Math.abs(mean(back.map(({ vol }) => vol[1])) / 2 - 1)).toBeLessThan(0.2);
    expect(meanCorrelation(back, 1, 2)).toBeGreaterThan(0.95);
  });
});

describe('degenerate members', () => {
  const rows = walks(700, [1, 1]);

  it('are left out if constant', () => {
    expect(readings(rows.map(([a, b]) => [a, 5, b])).at(-1).members).toEqual([0, 2]);
    expect(readings(rows.map(() => [4, 5])).at(-1)).toMatchObject({ reason: 'few-members' });
  });

  it.each([
    ['identical', ([a]) => [a, a, a]],
    ['identical and rounded', ([a]) => [a, a].map(Math.round)],
    ['sums of each other', ([a, b]) => [a, b, a + b, a - b]],
    ['a million times apart', ([a, b]) => [1e6 * a, b, a]],
    ['frozen after a while', ([a, b], day) => [a, day < 200 ? b : rows[200][1]]],
    ['a policy rate', ([a], day) => [a, Math.floor(day / 90) / 4]],
    ['struck by a wild print', ([a, b], day) => [a, b, day === 300 ? 1e9 : a]],
    ['alone', ([a]) => [a]],
  ])('give a sound matrix if %s', (_, membersOf) => {
    readings(rows.map(membersOf))
      .filter((_, day) => day >= 20 && day % 10 === 0)
      .forEach(expectSound);
  });

  it('have a correlation of 1 if identical', () => {
    expect(readings(rows.map(([a]) => [a, a])).at(-1).correlation[0][1]).toBeCloseTo(1, 4);
  });

  it('give a sound matrix if they outnumber the moves', () => {
    const { correlation } = readings(walks(25, Array(60).fill(1))).at(-1);
    // The true least eigenvalue is 0.1, and the sample's is 0.
    expect(spectrumOf(correlation).values[0]).toBeGreaterThan(0.01);
  });
});

it('stores and restores 200 members', () => {
  const [filter, restored] = [filterFor(200), filterFor(200)];
  walks(3, Array(200).fill(1)).forEach((rates, run) => filter.update({ time: run * DAY, rates, run }));
  restored.restore(filter.snapshot());
  expect(restored.snapshot()).toEqual(filter.snapshot());
});

describe('factors', () => {
  it('never change sign, even where two have the same variance', () => {
    const all = readings(walks(1500, [1, 1, 1, 1, 1])).slice(20);
    const turns = all
      .slice(1)
      .flatMap(({ factors }, day) =>
        factors.map(({ loadings }, at) => dot(loadings, all[day].factors[at].loadings)),
      );
    expect(Math.min(...turns)).toBeGreaterThan(0.5);
  });

  it('rebuild the latest moves when there are as many as members', () => {
    const rows = walks(100, [1, 2, 3]);
    const { factors } = readings(rows).at(-1);
    for (const at of [0, 1, 2])
      expect(3 * mean(factors.map(({ loadings, move }) => loadings[at] * move))).toBeCloseTo(
        rows[99][at] - rows[98][at],
        8,
      );
    expect(3 * mean(factors.map(({ share }) => share))).toBeCloseTo(1, 8);
  });
});

describe.each([DAY, MINUTE])('the state, with steps of %i ms,', (step) => {
  const rows = walks(4000, [1, 2, 3]).map((rates, at) => (at % 97 === 0 ? rates.with(1, NaN) : rates));
  const feed = (filter, from, to) => {
    for (let at = from; at < to; at++) filter.update({ time: at * step, rates: rows[at], run: at });
    return filter;
  };

  it('goes on bit for bit from a snapshot or a copy, whatever was read', () => {
    const [first, restored] = [feed(filterFor(3, step), 0, 971), filterFor(3, step)];
    restored.restore(JSON.parse(JSON.stringify(first.snapshot())));
    expectSound(first.read(year));
    const whole = feed(filterFor(3, step), 0, 1200).snapshot();
    for (const filter of [restored, first.copy(), first])
      expect(feed(filter, 971, 1200).snapshot()).toEqual(whole);
  });

  it('does not grow', () => {
    const [early, late] = [1000, 4000].map(
      (to) => JSON.stringify(feed(filterFor(3, step), 0, to).snapshot()).length,
    );
    expect(late / early).toBeLessThan(1.02);
  });

  it('stays as it was after a bad observation', () => {
    const filter = feed(filterFor(3, step), 0, 50);
    const before = filter.snapshot();
    const good = { time: 50 * step, rates: [1, 2, 3], run: 50 };
    for (const bad of [{ rates: [1, 2] }, { rates: [1, 2, Infinity] }, { time: 0 }, { run: -1 }])
      expect(() => filter.update({ ...good, ...bad })).toThrow(RangeError);
    expect(filter.snapshot()).toEqual(before);
    expect(() => filterFor(2, step).restore(before)).toThrow('3 members');
  });
});

it('policy rates that always change together have a correlation near one', () => {
  const filter = new CovarianceFilter({ step: DAY, intraday: false, tenors: [null, null] });
  for (let day = 0; day < 425; day++) {
    const rate = 0.25 * Math.floor(day / 42);
    filter.update({ time: day * DAY, rates: [rate, rate + 0.5], run: day });
  }
  expect(filter.read({ stepsPerYear: 365 }).correlation[0][1]).toBeGreaterThan(0.99);
});
