import { DAY } from '@driftline/core';
import { parseOptions } from '@driftline/schema';
import { describe, expect, it } from 'vitest';
import { estimateRates } from './estimate-rates.ts';
import { planOf } from './plan.ts';
import { RateWindow } from './rate-window.ts';
import { readFigures } from './read-figures.ts';
import { rateOptions, sections } from './settings.ts';
import { simulate } from './simulation/simulate.ts';

/** The list of the rates that a filter was given. */
class Seen {
  rates = [];
  snapshot = () => [...this.rates];
  restore = (rates) => (this.rates = [...rates]);
}

function windowWith(version = 1) {
  const filter = {
    name: 'seen',
    version,
    create: () => new Seen(),
    update: (seen, { rate }) => seen.rates.push(rate),
  };
  const section = {
    filters: () => [filter],
    read: (context) => ({ seen: context.state(filter).snapshot() }),
  };
  const window = new RateWindow(planOf(parseOptions(rateOptions, {}), [section]), {
    spec: { count: 3 },
    step: DAY,
    intraday: false,
  });
  return Object.assign(window, { seen: () => readFigures(window, { stepsPerYear: 252 }).seen });
}

describe('a filter', () => {
  const rows = [1, 2, 3, 4, 5].map((rate, day) => [day * DAY, rate, day]);

  it.each([true, false])(
    'sees each observation once, corrected, whatever the window (read often: %s)',
    (often) => {
      const window = windowWith();
      for (const [time, rate, run] of rows) {
        window.append([time, -1, run]);
        if (often) expect(window.seen().at(-1)).toBe(-1);
        window.replaceLast([time, rate, run]);
        if (often) window.seen();
      }
      expect(window.seen()).toEqual([1, 2, 3, 4, 5]);
    },
  );

  it.each([
    [1, [1, 2, 3, 4, 9]],
    [2, [3, 4, 9]],
  ])(
    'goes on from its stored state, or under another version from the rows held (%i)',
    (version, expected) => {
      const [before, after] = [windowWith(), windowWith(version)];
      for (const row of rows) before.append(row);
      before.seen();
      const [head, filters] = JSON.parse(JSON.stringify([before.head(), before.filters()]));
      after.restore(head, rows.slice(-3), { sealed: before.sealed(), filters });
      after.replaceLast([4 * DAY, 9, 4]);
      expect(after.seen()).toEqual(expected);
    },
  );
});

describe('a section that throws', () => {
  const offered = sections.toSpliced(1, 0, { read: () => JSON.parse('{') });
  const rates = [5, 5.1, 5.3, 5.2];

  it('stops estimateRates', () => {
    expect(() => estimateRates(rates, {}, offered)).toThrow(SyntaxError);
  });

  it('costs a service only its own fields', () => {
    const window = new RateWindow(planOf(parseOptions(rateOptions, {}), offered), {
      spec: 'all',
      step: DAY,
      intraday: false,
    });
    rates.forEach((rate, day) => window.append([day * DAY, rate, day]));
    const { notes, ...figures } = readFigures(window, { stepsPerYear: 252, containErrors: true });
    expect(estimateRates(rates)).toMatchObject(figures);
    expect(notes).toContainEqual(expect.objectContaining({ code: 'internal-error' }));
  });
});

describe('estimateRates', () => {
  const rates = simulate({ length: 3000 });

  it.each([
    [500, 500],
    ['73d', 73],
    ['5y', 1825],
  ])('takes a window of %s', (window, count) => {
    const options = { only: 'drift,vol,models', stepsPerYear: 365 };
    expect(estimateRates(rates, { ...options, window })).toEqual(
      estimateRates(rates.subarray(-count), options),
    );
  });

  it('takes a half-life', () => {
    const weights = rates.map((_, index) => 2 ** ((index + 1 - rates.length) / 100));
    const mean =
      rates.reduce((sum, rate, index) => sum + rate * weights[index], 0) / weights.reduce((a, b) => a + b);
    expect(estimateRates(rates, { halfLife: '100d', stepsPerYear: 365 }).level.mean).toBeCloseTo(mean, 11);
  });
});
