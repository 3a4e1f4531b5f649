import { DAY, MINUTE, seededRandom } from '@driftline/core';
import { expectFigures } from '@driftline/core/contract-suite';
import { estimateSchema } from '../record/estimate.ts';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { estimateRates } from '../estimate-rates.ts';
import { simulate } from '../simulation/simulate.ts';
import { windowFigures } from '../test-window.ts';

const only = ['drift', 'vol', 'volWithClosures', 'volByHorizon'];
const MINUTES = 525_600;
const estimate = (rates, stepsPerYear = 252) => estimateRates(rates, { stepsPerYear, only });
const codes = ({ notes }) => notes.map(({ code }) => code);
const series = (length, at) => Array.from({ length }, (_, index) => at(index));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const leaves = (value) =>
  value !== null && typeof value === 'object' ? Object.values(value).flatMap(leaves) : [value];
const numbers = (value) => leaves(value).filter((leaf) => leaf === null || typeof leaf === 'number');

/** One-minute quotes with true vol 1, on a 0.5 bp grid. */
function bouncing(length, seed = 1) {
  const { uniform } = seededRandom(seed + 1000);
  const truth = simulate({ length, seed, stepsPerYear: MINUTES, params: { sigma: 1 } });
  return truth.map((rate) => (Math.floor(rate * 200) + Math.round(uniform())) / 200);
}

/** The figures from a real window, in which a gap comes before each position that `opens` picks. */
function windowed(rates, spec, { intraday = false, opens = () => false, blockSize = 1024, from } = {}) {
  const [step, stepsPerYear] = intraday ? [MINUTE, MINUTES] : [DAY, 252];
  return windowFigures(rates, { only }, { spec, step, stepsPerYear, opens, blockSize, from });
}

describe('level', () => {
  const sortedMedian = (values) => {
    const sorted = values.toSorted((a, b) => a - b);
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  };

  it('has the exact median of a short window', () => {
    const values = fc.array(
      fc.oneof(fc.integer({ min: 0, max: 3 }), fc.float({ min: 1, max: 9, noNaN: true })),
      {
        minLength: 1,
        size: 'medium',
      },
    );
    fc.assert(
      fc.property(values, (rates) => estimate(rates).level.median === sortedMedian(rates)),
      { seed: 1 },
    );
  });

  it('has the exact median of a long quoted history, counting the levels before gaps', () => {
    // The levels before gaps are all high, so leaving them out would move the median.
    const rates = series(5000, (index) => (index % 4 === 3 ? 900 : 300 + ((index * 7) % 211)) / 100);
    expect(windowed(rates, 'all', { opens: (index) => index % 4 === 0 }).level.median).toBe(
      sortedMedian(rates),
    );
    expect(estimate(series(5000, (index) => (index < 2500 ? 5.33 : 5.35))).level.median).toBe(5.34);
  });

  it('has the median of a long unquoted history to a 400th of its range', () => {
    const rates = simulate({ length: 5000 });
    const { median, min, max } = estimate(rates).level;
    expect(Math.abs(median - sortedMedian(rates))).toBeLessThan((max - min) / 400);
  });

  it('weighs the median by age under exponential forgetting', () => {
    const rates = series(100, (index) => (index < 85 ? 3 : 4));
    expect(windowed(rates, { halfLife: 10 * DAY }).level.median).toBe(4);
    expect(windowed(rates, { halfLife: 30 * DAY }).level.median).toBe(3);
  });
});

describe('drift', () => {
  it('claims no reversion for a rate that rises 0.01 every day', () => {
    const figures = estimate(series(500, (day) => 1 + 0.01 * day));
    expect(figures.drift).toEqual({
      alpha: null,
      beta: null,
      halfLife: null,
      meanReverting: false,
      fast: null,
      ols: null,
    });
    expect(codes(figures)).toEqual(['steady-trend']);
  });

  it('gives null and a note for 5.00, 5.02, 5.00, …', () => {
    const figures = estimate(series(500, (day) => (day % 2 ? 5.02 : 5)));
    expect(figures.drift).toMatchObject({ beta: null, ols: null });
    expect(codes(figures)).toEqual(['negative-autocorrelation']);
  });

  it('says that a constant rate is constant', () => {
    const figures = estimate(series(500, () => 5.33));
    expect(figures).toMatchObject({ vol: { value: 0 }, drift: { beta: null }, level: { sd: 0, mean: 5.33 } });
    expect(codes(figures)).toEqual(['constant-rate']);
  });

  it('recovers a decay that has no shocks', () => {
    const { drift } = estimate(series(300, (day) => 3 + 4 * Math.exp((-2 * day) / 252)));
    expectFigures(numbers([drift.alpha, drift.beta]), [3, 3, 3, 2, 2, 2], 1e-6);
    expect(drift.halfLife.value).toBeCloseTo(Math.LN2 / 2, 6);
  });

  it('leaves α and the half-life unbounded exactly when β may be zero', () => {
    const verdicts = series(60, (seed) => {
      const figures = estimate(simulate({ length: 1260, seed, params: { beta: 3 } }));
      const { alpha, beta, halfLife, meanReverting } = figures.drift;
      const bounded = [beta.low > 0, alpha?.low != null, halfLife?.high != null, codes(figures).length === 0];
      expect(bounded).toEqual(bounded.map(() => meanReverting));
      return meanReverting;
    });
    expect(new Set(verdicts).size).toBe(2);
  });

  it('counts only the moves that are not zero', () => {
    const figures = estimate([...series(51, () => 5), 4.75, 5, 5.5]);
    expect(figures.drift).toMatchObject({ beta: null, meanReverting: false });
    expect(codes(figures)).toContain('few-moves');
  });

  it('does not take the rounding of sticky fixings for reversion, and says that vol holds it', () => {
    const all = series(100, (seed) => {
      const walk = simulate({ length: 1260, seed, params: { beta: 0, sigma: 0.003 * Math.sqrt(252) } });
      return estimate(walk.map((rate) => Math.round(100 * rate) / 100));
    });
    expect(all.filter(({ drift }) => drift.meanReverting).length).toBeLessThanOrEqual(11);
    expect(all.filter((figures) => codes(figures).includes('rounding')).length).toBeGreaterThan(90);
    for (const { vol, volByHorizon } of all) expect(vol.value).toBe(volByHorizon[0].vol);
  });

  it.each([30, 1440])('does not take noise in %i quotes for reversion', (length) => {
    const drifts = series(100, (seed) => estimate(bouncing(length, seed), MINUTES).drift);
    expect(Math.min(...drifts.map(({ ols }) => ols?.beta ?? Infinity))).toBeGreaterThan(1000);
    // 5% of 100, plus three binomial standard errors.
    expect(drifts.filter(({ meanReverting }) => meanReverting).length).toBeLessThanOrEqual(11);
  });
});

describe('vol', () => {
  const walk = (moves) => moves.reduce((rates, move) => [...rates, rates.at(-1) + move], [5]);
  const { uniform } = seededRandom(1);
  const smallMoves = (count) => series(count, () => (uniform() < 0.5 ? -0.05 : 0.05));

  it('is 0.794 for moves of 0.05', () => {
    expect(estimate(walk(smallMoves(300))).vol.value).toBeCloseTo(0.05 * Math.sqrt(252), 10);
  });

  it('keeps a jump: 1.77 for 100 moves of 0.05 and one of 1', () => {
    const { vol } = estimate(walk([...smallMoves(50), 1, ...smallMoves(50)]));
    expect(vol.value).toBeCloseTo(Math.sqrt((1.25 / 101) * 252), 10);
  });

  it('is the root mean square of the moves that span no gap, at every horizon', () => {
    const rates = simulate({ length: 700 });
    const { volByHorizon } = windowed(rates, 'all', { opens: (index) => index % 20 === 0, blockSize: 64 });
    const direct = [1, 2, 5, 21].flatMap((steps) => {
      const ends = series(700, (end) => end).filter((end) => end % 20 >= steps);
      const squares = sum(ends.map((end) => (rates[end] - rates[end - steps]) ** 2));
      return [steps, ends.length ? Math.sqrt((252 * squares) / ends.length / steps) : null];
    });
    expectFigures(numbers(volByHorizon), direct, 1e-12);
  });

  it('weighs each move by the age of its end', () => {
    const rates = simulate({ length: 400 });
    const weights = series(399, (move) => 2 ** ((move - 398) / 50));
    const squares = sum(weights.map((weight, move) => weight * (rates[move + 1] - rates[move]) ** 2));
    const { vol } = windowed(rates, { halfLife: 50 * DAY }, { blockSize: 64 });
    expect(vol.value).toBeCloseTo(Math.sqrt((252 * squares) / sum(weights)), 10);
  });

  it('includes zero, with a note, for prints that flip between 5.00 and 5.01', () => {
    for (let path = 0; path < 20; path++) {
      const figures = estimate(
        series(1440, () => (uniform() < 0.5 ? 5 : 5.01)),
        MINUTES,
      );
      expect(figures.vol.low).toBe(0);
      expect(figures.vol.value).toBeLessThan(figures.volByHorizon[0].vol / 10);
      expect(codes(figures)).toEqual(['only-noise', 'quote-noise']);
    }
  });

  it('under noise is the tapered sum of the autocovariances of moves', () => {
    const rates = bouncing(3000);
    const { vol, notes } = estimate(rates, MINUTES);
    const steps = Number(/over (\d+) and/.exec(notes.at(-1).message)[1]);
    const moves = series(2999, (at) => rates[at + 1] - rates[at]);
    const products = (lag) => sum(moves.slice(lag).map((move, at) => move * moves[at]));
    const tapered = sum(series(2 * steps - 1, (at) => Math.min(1, 2 - (at + 1) / steps) * products(at + 1)));
    expect(vol.value).toBeCloseTo(Math.sqrt(MINUTES * (products(0) / 2999 + (2 * tapered) / 2998)), 9);
  });

  it('counts a jump at once, and does not call it noise', () => {
    const rates = [...simulate({ length: 1440, stepsPerYear: MINUTES })];
    const figures = estimate([...rates, rates.at(-1) + 0.25], MINUTES);
    expect(figures.vol.value).toBe(figures.volByHorizon[0].vol);
    expect(codes(figures)).not.toContain('quote-noise');
  });

  it('does not call one spike that lasts two steps noise', () => {
    const calm = simulate({ length: 1440, stepsPerYear: MINUTES });
    const figures = estimate(
      calm.map((rate, step) => (step === 700 || step === 701 ? rate + 1 : rate)),
      MINUTES,
    );
    expect(figures.vol.value).toBe(figures.volByHorizon[0].vol);
  });

  it('leaves moves across closures out, and adds them in volWithClosures', () => {
    const open = simulate({ length: 500, stepsPerYear: MINUTES });
    const rates = open.map((rate, index) => rate + 0.1 * Math.floor(index / 100));
    const { vol, volWithClosures } = windowed(rates, 'all', {
      intraday: true,
      opens: (index) => index % 100 === 0,
    });
    const squares = series(499, (at) => (rates[at + 1] - rates[at]) ** 2);
    const whileOpen = squares.filter((_, at) => at % 100 !== 99);
    expect(vol.value).toBeCloseTo(Math.sqrt((MINUTES * sum(whileOpen)) / 495), 10);
    expect(volWithClosures.value).toBeCloseTo(Math.sqrt((MINUTES * sum(squares)) / 495), 10);
    expect(estimate(rates)).not.toHaveProperty('volWithClosures');
  });

  // Sessions of 100 moves of 0.001, with a move of 0.01 between them: closures double the variance.
  const sessions = (length) => walk(series(length - 1, (at) => ((at + 1) % 101 ? 0.001 : 0.01)));

  it.each([304, 305, 350, 404])(
    'gives closures the same share at observation %i under a half-life',
    (length) => {
      const market = { intraday: true, opens: (index) => index % 101 === 0, blockSize: 64 };
      const { vol, volWithClosures } = windowed(sessions(length), { halfLife: 2 * MINUTE }, market);
      expect(volWithClosures.value / vol.value).toBeCloseTo(Math.sqrt(1 + 300 / (length - 4)), 6);
      // The latest closure is all that is remembered, and one move says little.
      expect(volWithClosures.high / volWithClosures.value).toBeGreaterThan(1.5);
    },
  );

  it('withholds volWithClosures when few steps are open', () => {
    const figures = windowed(sessions(300), 'all', { intraday: true, opens: (index) => index > 2 });
    expect(figures.volWithClosures).toBeNull();
    expect(codes(figures)).toContain('mostly-gaps');
  });
});

describe.each([
  ['daily rates', simulate({ length: 4000, params: { beta: 3 } }), false],
  ['noisy quotes', bouncing(4000), true],
])('on %s', (_, rates, intraday) => {
  const opens = (index) => index % 480 === 0;

  it('a sliding window equals a fresh run, once a wild level has left it', () => {
    const sliding = windowed(rates.with(900, 5e7), { count: 3000 }, { intraday, opens, blockSize: 200 });
    const fresh = windowed(rates, 'all', { intraday, opens, blockSize: 4096, from: 1000 });
    expectFigures(numbers(sliding), numbers(fresh), 1e-9);
  });

  it('exponential forgetting does not depend on where blocks end', () => {
    const spec = { halfLife: 700 * (intraday ? MINUTE : DAY) };
    const [one, many] = [4096, 128].map((blockSize) => windowed(rates, spec, { intraday, opens, blockSize }));
    expectFigures(numbers(many), numbers(one), 1e-9);
  });

  it.each([0.01, 100])('figures scale with a unit %d times as large', (scale) => {
    const [base, scaled] = [1, scale].map((factor) => {
      const { level, drift, vol } = windowed(
        rates.map((rate) => rate * factor),
        'all',
        { intraday, opens },
      );
      const inUnit = numbers([level.median, level.sd, drift.alpha, vol]).map(
        (value) => value && value / factor,
      );
      return [...inUnit, ...numbers([drift.beta, drift.halfLife, level.skewness])];
    });
    expectFigures(scaled, base, 1e-7);
  });
});

it('gives valid, ordered figures on any finite rates, gaps and weights', () => {
  const level = fc.oneof(fc.double({ min: -1e12, max: 1e12, noNaN: true }), fc.constantFrom(0, 5, 5.01));
  const stretches = fc.array(fc.tuple(level, fc.constantFrom(1, 1, 1, 40)), {
    minLength: 1,
    maxLength: 60,
    size: 'max',
  });
  const shape = fc.record({
    intraday: fc.boolean(),
    gapEvery: fc.constantFrom(1, 2, 7, 1e9),
    halfLife: fc.constantFrom(undefined, 0.001, 0.3, 20),
    scale: fc.constantFrom(1, 1, 1e-90, 1e-170),
  });
  const schema = estimateSchema
    .pick({
      level: true,
      drift: true,
      vol: true,
      volWithClosures: true,
      volByHorizon: true,
      notes: true,
    })
    .strip();
  fc.assert(
    fc.property(stretches, shape, (parts, { intraday, gapEvery, halfLife, scale }) => {
      const rates = parts.flatMap(([rate, length]) => series(length, () => rate * scale));
      const spec = halfLife ? { halfLife: halfLife * (intraday ? MINUTE : DAY) } : 'all';
      const figures = schema.parse(
        windowed(rates, spec, { intraday, opens: (index) => index % gapEvery === 0 }),
      );
      const { alpha, beta, halfLife: life } = figures.drift;
      for (const figure of [alpha, beta, life, figures.vol, figures.volWithClosures].filter(Boolean)) {
        expect(figure.low ?? -Infinity).toBeLessThanOrEqual(figure.value);
        expect(figure.high ?? Infinity).toBeGreaterThanOrEqual(figure.value);
      }
      if ([alpha, beta, life, figures.vol].includes(null)) expect(figures.notes).not.toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
