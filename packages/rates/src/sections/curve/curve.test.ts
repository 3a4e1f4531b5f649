import { seededRandom } from '@driftline/core';
import { expectFigures } from '@driftline/core/contract-suite';
import { estimateSchema } from '../../record/estimate.ts';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { estimateRates } from '../../estimate-rates.ts';
import { simulate } from '../../simulation/simulate.ts';

const estimate = (rates, options = {}) =>
  estimateRates(rates, { ...options, only: 'drift,vol,current,curve,smile' });
const series = (length, at) => Array.from({ length }, (_, day) => at(day));
const noted = ({ notes }, field) => notes.filter((note) => note.field === field).map(({ code }) => code);
const fields = estimateSchema.pick({ curve: true, current: true, smile: true }).strip();
const ckls = simulate({ model: 'ckls', params: { beta: 1, sigma: 5 ** -1.5, gamma: 1.5 }, length: 2520 });

describe('hard cases', () => {
  it('gives a rate that rises 0.01 a day a drift of 2.52, and says that level is time', () => {
    const figures = estimate(series(500, (day) => 1 + day / 100));
    expectFigures([...figures.curve.drift, figures.current.drift.value], Array(42).fill(2.52), 1e-9);
    expect(figures.smile).toEqual({ shape: 'flat', pValue: 1 });
    expect(noted(figures, 'curve')).toContain('level-tracks-time');
  });

  it('gives moves of 0.05 a vol of 0.794 at every level', () => {
    const { uniform } = seededRandom(1);
    let rate = 5;
    const { curve } = estimate(series(1000, () => (rate += uniform() < 0.5 ? 0.05 : -0.05)));
    const vols = curve.vol.filter((vol) => vol !== null);
    expect(vols.length).toBeGreaterThan(35);
    expect(curve.volHigh[20] / curve.volLow[20]).toBeGreaterThan(1.1);
    expectFigures(
      vols,
      vols.map(() => 0.05 * Math.sqrt(252)),
      1e-6,
    );
  });

  it('has no curves for a constant rate, and says why', () => {
    const figures = estimate(Array(500).fill(5.33));
    expect(figures).toMatchObject({ curve: null, smile: null, current: { vol: null, drift: null } });
    expect([noted(figures, 'curve'), noted(figures, 'smile')]).toEqual([
      ['constant-rate'],
      ['constant-rate'],
    ]);
  });

  it('needs 20 moves that are not zero', () => {
    const stairs = (moves) => estimate(series(30 * moves + 1, (day) => 5 + (Math.floor(day / 30) % 2) / 4));
    expect(noted(stairs(19), 'curve')).toEqual(['few-moves']);
    expect(stairs(20).curve).not.toBeNull();
  });

  it('gives a rate that is mostly one quote a bandwidth of a tick or more, and a density of mass 1', () => {
    const grid = series(201, (point) => 5.23 + point / 1000);
    const { curve } = estimate(
      series(500, (day) => (day % 10 === 9 ? 5.34 : 5.33)),
      { grid },
    );
    expect(Math.min(curve.bandwidth, curve.driftBandwidth, curve.densityBandwidth)).toBeCloseTo(0.01, 9);
    expect(curve.density.reduce((mass, height) => mass + height / 1000, 0)).toBeCloseTo(1, 6);
  });

  it('widens the default grid when the density would spill over its ends', () => {
    const rates = series(500, (day) => (day % 10 === 9 ? 5.34 : 5.33));
    const { rate, density } = estimate(rates).curve;
    expect(density.reduce((mass, height) => mass + height * (rate[1] - rate[0]), 0)).toBeCloseTo(1, 2);
    expect(estimate(rates, { lowerEdge: 5.32 }).curve.rate[0]).toBe(5.32);
    expect(estimate(ckls).curve.rate[0]).toBeGreaterThanOrEqual(Math.min(...ckls));
  });

  it.each([200, 2000, 100_000])(
    'is null between levels near 1 and near 5, with %i observations',
    (length) => {
      const { normal } = seededRandom(2);
      const { curve } = estimate(
        series(length, (day) => (2 * day < length ? 1 : 5) + 0.02 * normal()),
        { grid: [1, 3, 5] },
      );
      expect(curve.vol.map((vol) => vol === null)).toEqual([false, true, false]);
      expect(curve.drift[1]).toBeNull();
    },
  );

  it('works through zero, which is no edge', () => {
    const [above, across] = [estimate(ckls), estimate(ckls.map((rate) => rate - 5))];
    expect(across.curve.rate[0]).toBeLessThan(0);
    for (const name of ['density', 'drift', 'vol'])
      expectFigures(across.curve[name], above.curve[name], 2e-3);
  });

  it('corrects the density at declared edges, and warns when the rate passes one', () => {
    const even = series(1001, (day) => day / 999);
    const options = { bandwidth: 0.1, grid: [0, 0.5, 1], lowerEdge: 0, upperEdge: 1 };
    expectFigures(estimate(even, options).curve.density, [1, 1, 1], 0.01);
    expect(noted(estimate(even, { ...options, lowerEdge: 0.2 }), 'curve.density')).toEqual(['beyond-edge']);
  });

  it.each([1e-6, 1e-7, 1e-8, 1e-9])('survives moves of about %d on a level of a million', (size) => {
    expect(fields.safeParse(estimate(ckls.map((rate) => 1e6 + rate * size))).error).toBeUndefined();
  });

  it('loses no resolution to one wild level', () => {
    const { rate } = estimate(ckls.with(100, 5e7)).curve;
    expect(rate.at(-1)).toBeLessThan(2 * Math.max(...ckls));
  });
});

describe('the default curves', () => {
  it('find a CKLS vol, and are the same at the latest level as `current`', () => {
    const last = ckls.at(-1);
    const { curve, current, smile } = estimate(ckls, { grid: [4.5, 5.5, last] });
    curve.rate.forEach((rate, point) =>
      expect(Math.abs(curve.vol[point] / (rate / 5) ** 1.5 - 1)).toBeLessThan(0.06),
    );
    const at = curve.rate.indexOf(last);
    expect(current.vol).toEqual({ value: curve.vol[at], low: curve.volLow[at], high: curve.volHigh[at] });
    expect(smile.shape).toBe('rising');
  });

  it('borrow the vol at a new high from the nearest level, less surely the further it is', () => {
    const calm = simulate({ params: { beta: 5, sigma: 1 }, length: 1260 });
    const [near, far, beyond] = [0.2, 0.5, 5].map((rise) => estimate([...calm, Math.max(...calm) + rise]));
    expect(noted(near, 'current')).toEqual(['borrowed-vol']);
    expect(near.current.drift).toBeNull();
    expect(near.current.vol.low).toBeLessThan(1);
    expect(near.current.vol.high).toBeGreaterThan(1);
    expect(far.current.vol.low).toBeLessThan(near.current.vol.low);
    expect([beyond.current.vol, noted(beyond, 'current')]).toEqual([null, ['sparse-level']]);
  });

  it('keep vol strictly inside its band when a rate is cut to a quiet floor', () => {
    const { normal } = seededRandom(4);
    const high = simulate({ params: { beta: 2, sigma: 1 }, length: 1000 });
    const { curve, current } = estimate([...high, 3, 1.5, ...series(250, () => 0.1 + 0.001 * normal())]);
    expect(current.vol.value).toBeLessThan(0.25);
    curve.vol.forEach((vol, point) => {
      if (vol === null) return;
      expect(vol).toBeGreaterThan(curve.volLow[point]);
      expect(vol).toBeLessThan(curve.volHigh[point] ?? Infinity);
    });
  });

  it.each(['epanechnikov', 'paper', 'flat'])('are much the same under the %s kernel', (kernel) => {
    const grid = [4.5, 5, 5.5];
    expectFigures(estimate(ckls, { grid, kernel }).curve.vol, estimate(ckls, { grid }).curve.vol, 0.03);
  });

  it.each([0.01, 100])('scale with a unit %d times percent', (unit) => {
    for (const rates of [ckls, ckls.map((rate) => Math.round(100 * rate) / 100)]) {
      const [percent, other] = [estimate(rates), estimate(rates.map((rate) => rate * unit))];
      for (const [name, values] of Object.entries(other.curve)) {
        const back = [values]
          .flat()
          .map((value) => value && (name === 'density' ? value * unit : value / unit));
        expectFigures(back, [percent.curve[name]].flat(), 1e-6);
      }
      expect(other.smile.shape).toBe(percent.smile.shape);
      expect(other.smile.pValue / percent.smile.pValue).toBeCloseTo(1, 6);
    }
  });
});

describe('the smile', () => {
  it.each([
    ['smile', (rate) => 1 + Math.min((rate - 5) ** 2, 3)],
    ['frown', (rate) => 0.5 + Math.exp(-((rate - 5) ** 2))],
    ['falling', (rate) => Math.exp((5 - rate) / 4)],
  ])('is called %s', (shape, vol) => {
    const rates = simulate({ model: { drift: (rate) => 2 * (5 - rate), vol }, length: 5000, substeps: 1 });
    expect(estimate(rates).smile.shape).toBe(shape);
  });

  it('does not depend on how the curves are drawn', () => {
    expect(estimate(ckls, { smoother: 'local-linear', kernel: 'paper', grid: 5 }).smile).toEqual(
      estimate(ckls).smile,
    );
  });
});

describe('under quote noise', () => {
  const stepsPerYear = 365 * 1440;
  const { uniform } = seededRandom(3);
  const bounce = (rate) => 0.005 * (Math.floor(rate / 0.005) + Math.round(uniform()));

  it('gives the true vol, where the textbook gives three times it', () => {
    const quotes = simulate({ params: { sigma: 1 }, stepsPerYear, length: 20_000 }).map(bounce);
    const middle = (options) => estimate(quotes, { stepsPerYear, ...options }).curve.vol[20];
    expect(Math.abs(middle({}) - 1)).toBeLessThan(0.1);
    expect(middle({ smoother: 'local-constant' })).toBeGreaterThan(2.5);
  });

  it('withholds the curves and the smile when there is nothing else', () => {
    const figures = estimate(
      series(5000, () => bounce(5.001)),
      { stepsPerYear },
    );
    expect(figures).toMatchObject({ curve: null, smile: null });
    expect(noted(figures, 'curve')).toEqual(['quote-noise']);
  });
});

describe('options', () => {
  it.each([
    ['paper', 0.0369727],
    ['paper:0.01', 0.000369727],
    ['0.25', 0.25],
  ])('takes the bandwidth %s', (bandwidth, size) => {
    expect(estimate(ckls.slice(0, 953), { bandwidth }).curve.bandwidth / size).toBeCloseTo(1, 5);
  });

  it('widens a bandwidth that the bins cannot resolve, unless the quotes lie on them', () => {
    const [binned, quoted] = [ckls, ckls.map((rate) => Math.round(100 * rate) / 100)].map((rates) =>
      estimate(rates, { bandwidth: 1e-5 }),
    );
    expect(binned.curve.bandwidth).toBeGreaterThan(5e-4);
    expect(noted(binned, 'curve')).toContain('coarse-bins');
    expect(quoted.curve.bandwidth).toBe(1e-5);
  });

  it.each([
    { bandwidth: 0 },
    { bandwidth: 'wide' },
    { bandwidth: 'paper:x' },
    { grid: '4,,6' },
    { kernel: 'box' },
  ])('refuses %o by name', (options) => {
    expect(() => estimate(ckls, options)).toThrow(`--${Object.keys(options)[0]}`);
  });
});

it('gives figures that fit the schema, with ordered bands, on any finite rates', () => {
  const level = fc.oneof(fc.double({ min: -1e12, max: 1e12, noNaN: true }), fc.integer({ min: -3, max: 3 }));
  const rates = fc
    .tuple(
      fc.array(level, { minLength: 1, maxLength: 8 }),
      fc.array(fc.nat(), { minLength: 1, maxLength: 400, size: 'max' }),
    )
    .map(([levels, picks]) => picks.map((pick) => levels[pick % levels.length]));
  const options = fc.record(
    {
      smoother: fc.constantFrom('local-constant', 'local-linear', 'log-linear'),
      kernel: fc.constantFrom('epanechnikov', 'paper', 'flat'),
      bandwidth: fc.constantFrom(1e-9, 1, 1e12, 'paper', 'silverman'),
      lowerEdge: fc.constantFrom(0, -3),
      upperEdge: fc.constantFrom(1, 3),
      stepsPerYear: fc.constant(100_000),
    },
    { requiredKeys: [] },
  );
  const property = fc.property(rates, fc.oneof(fc.constant({}), options), (path, settings) => {
    const { curve } = fields.parse(estimate(path, settings));
    curve?.vol.forEach((vol, point) =>
      expect(vol === null || (curve.volLow[point] <= vol && vol <= (curve.volHigh[point] ?? Infinity))).toBe(
        true,
      ),
    );
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 400) });
});
