import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Moments } from './moments.ts';
import { Rolling } from './rolling.ts';
import { DAY, HOUR } from './span.ts';
import { WindowSums } from './window-sums.ts';
import { Window } from './window.ts';

/** A summary that remembers which pairs (row, the row two before it) were folded, in order. */
class Pairs {
  seen = [];
  merge(later) {
    this.seen = [...this.seen, ...later.seen];
  }
  decay() {
    throw new Error('only exponential windows decay');
  }
  snapshot() {
    return [...this.seen];
  }
  restore(seen) {
    this.seen = [...seen];
  }
}

const pairsOf = (values, from = 0) =>
  values.slice(from).map((value, index) => [value, values[from + index - 2]]);

function pairsOver(window, blockSize) {
  const add = (pairs, from, to) => {
    const first = Math.max(window.rows.start, from - 2);
    pairs.seen.push(...pairsOf([...window.slice(first, to).columns[1]], from - first));
  };
  return new WindowSums(window, { create: () => new Pairs(), add, lookback: 2 }, blockSize);
}

describe('WindowSums', () => {
  it('folds each row of the window once, in order, and never looks outside it', () => {
    const spec = fc.oneof(
      fc.constant('all'),
      fc.record({ count: fc.integer({ min: 1, max: 150 }) }),
      fc.record({ span: fc.record({ milliseconds: fc.integer({ min: 1, max: 300 }) }) }),
    );
    const steps = fc.array(fc.record({ wait: fc.nat(4), read: fc.boolean(), correct: fc.boolean() }), {
      minLength: 250,
      maxLength: 300,
    });
    fc.assert(
      fc.property(spec, fc.integer({ min: 1, max: 9 }), steps, (spec, blockSize, steps) => {
        const window = new Window(spec, { width: 2, sealEvery: 16 * blockSize, lookback: 2 });
        const sums = pairsOver(window, blockSize);
        const rows = [];
        let time = 0;
        steps.forEach(({ wait, read, correct }, index) => {
          rows.push([(time += wait), index]);
          window.append(rows.at(-1));
          if (read) sums.read();
          if (correct) window.replaceLast((rows[index] = [time, -index]));
          if (!read) return;
          const inside = spec.span
            ? rows.filter(([at]) => at > time - spec.span.milliseconds)
            : rows.slice(-spec.count);
          expect(String(sums.read().seen)).toBe(String(pairsOf(inside.map(([, value]) => value))));
          expect([window.count, window.firstTime]).toEqual([inside.length, inside[0][0]]);
        });
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  it('folds a bounded number of rows per step, however long the window', () => {
    let folded = 0;
    const window = new Window({ count: 8000 }, { width: 2, sealEvery: 16 });
    const add = (_, from, to) => (folded += to - from);
    const sums = new WindowSums(window, { create: () => new Moments(), add, lookback: 0 }, 16);
    for (let time = 0; time < 30_000; time++) {
      window.append([time, time]);
      sums.read();
    }
    expect(folded / 30_000).toBeLessThan(2 * 16);
  });

  it('weighs every row by its age, across blocks and seals', () => {
    const window = new Window({ halfLife: 40 }, { width: 2, sealEvery: 64 });
    const add = (moments, from, to) => {
      const { columns, weights } = window.slice(from, to);
      moments.updateBatch([columns[1]], weights);
    };
    const sums = new WindowSums(window, { create: () => new Moments(), add, lookback: 0 }, 4);
    let [weight, total] = [0, 0];
    for (let time = 0; time < 900; time += 3) {
      window.append([time, Math.sin(time)]);
      [weight, total] = [weight * 2 ** (-3 / 40) + 1, total * 2 ** (-3 / 40) + Math.sin(time)];
      expect(sums.read().read().mean).toBeCloseTo(total / weight, 12);
    }
  });
});

describe('Rolling', () => {
  const rolling = (spec) => new Rolling(() => new Moments(), spec, { blockSize: 8 });

  it('decays by time, not by rows', () => {
    const window = rolling({ halfLife: HOUR });
    [0, 1, 4].forEach((hour) => window.update(hour * HOUR, hour === 0 ? 1 : 0));
    const { weight, mean } = window.read();
    expect(weight).toBeCloseTo(1 / 16 + 1 / 8 + 1, 14);
    expect(mean * weight).toBeCloseTo(1 / 16, 14);
  });

  it('keeps no trace of a wild value that has left', () => {
    const [wild, fresh] = [rolling({ count: 100 }), rolling('all')];
    for (let time = 0; time < 300; time++) {
      wild.update(time, time === 199 ? 5e7 : 5 + Math.sin(time) / 1e4);
      wild.read();
      if (time >= 200) fresh.update(time, 5 + Math.sin(time) / 1e4);
    }
    expect(wild.read().variance / fresh.read().variance).toBeCloseTo(1, 9);
  });

  it('counts a month back from the 31st to the end of February', () => {
    const window = rolling({ span: { months: 1 } });
    for (let time = Date.UTC(2023, 0, 1); time <= Date.UTC(2023, 2, 31); time += DAY) window.update(time, 1);
    expect(window.read().weight).toBe(31);
  });

  it.each(['all', { count: 70 }, { halfLife: 30 }])('restores %j bit for bit', (spec) => {
    const [original, restored] = [rolling(spec), rolling(spec)];
    for (let time = 0; time < 400; time++) {
      if (time % 37 === 0) restored.restore(JSON.parse(JSON.stringify(original.snapshot())));
      for (const window of [original, restored]) window.update(time, Math.sin(time));
      expect(restored.read()).toEqual(original.read());
    }
  });

  it('refuses a time that goes backwards, and stays as it was', () => {
    const window = rolling('all');
    window.update(5, 1);
    expect(() => window.updateBatch([Float64Array.of(6, 4), Float64Array.of(1, 1)])).toThrow(
      'time 4 at row 1 is before 6',
    );
    expect(window.read().weight).toBe(1);
  });
});
