import { normalCdf, normalDensity, normalQuantile, seededRandom } from '@driftline/core';
import { describeContract, expectFigures } from '@driftline/core/contract-suite';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as em from '../index.ts';

function censoredSample(length: number, seed = 1) {
  const { normal } = seededRandom(seed);
  const truth = Array.from({ length }, () => 1 + 2 * normal());
  return [Float64Array.from(truth, (x) => Math.min(x, 2)), Float64Array.from(truth, (x) => Number(x > 2))];
}

describe('batch EM', () => {
  const row = fc.tuple(fc.integer({ min: 1, max: 500 }), fc.boolean(), fc.integer({ min: -9, max: 9 }));
  const known = em.knownMixtureModel([10, 40].map((sd) => (x) => normalDensity(x / sd) / sd));

  it.each([
    ['a normal mixture', em.gaussianMixtureModel(2), 1],
    ['known components', known, 1],
    ['an exponential', em.censoredExponentialModel(), 2],
    ['a Weibull', em.censoredWeibullModel(), 2],
    ['a Tobit', em.censoredNormalModel(['x']), 3],
  ])('never lowers the likelihood of %s', (_, model, width) => {
    let fitted = 0;
    const rising = fc.property(fc.array(row, { minLength: 8, maxLength: 40 }), (rows) => {
      const columns = [rows.map(([x]) => x / 10), rows.map(([, flag]) => +flag), rows.map(([, , x]) => x)];
      const fit = em.fitEm(model, { columns: columns.slice(0, width) }, { maxIterations: 60 });
      if (!fit.params) return void expect(fit.note).toMatch(/\w/);
      fitted++;
      expect([...fit.params, ...(fit.standardErrors ?? [])].every(Number.isFinite)).toBe(true);
      expect(Math.min(...fit.trace.slice(1).map((height, at) => height - fit.trace[at]))).toBeGreaterThan(
        -1e-8,
      );
    });
    fc.assert(rising, { seed: 1, numRuns: 60 });
    expect(fitted).toBeGreaterThan(30);
  });

  it('reaches the closed form of a censored exponential from a poor start', () => {
    const columns = [
      [1, 2, 3, 4, 10],
      [1, 1, 0, 1, 0],
    ];
    const fit = em.fitEm({ ...em.censoredExponentialModel(), starts: () => [[500]] }, { columns });
    expectFigures([...fit.params!, ...fit.standardErrors!], [20 / 3, 20 / 3 / Math.sqrt(3)], 1e-5);
  });

  it('finds the proportions of known components', () => {
    // Uniform on (0, 1) and on (0, 2): with 7 of 10 values under 1, the first has weight 2 · 0.7 − 1.
    const model = em.knownMixtureModel([(x) => Number(x < 1), (x) => Number(x < 2) / 2]);
    const fit = em.fitEm(model, { columns: [[0.5, 1.5]], weights: [7, 3] });
    expectFigures([...fit.params!, ...fit.standardErrors!], [0.4, 2 * Math.sqrt(0.021)], 1e-5);
    expect(() => em.fitEm(model, { columns: [[0.5, 3]] })).toThrow('no component can give 3 at row 1');
  });

  it('does not call the likelihood flat for want of a score', () => {
    const model = { ...em.censoredNormalModel(), score: undefined };
    expect(em.fitEm(model, { columns: censoredSample(50) })).toMatchObject({ converged: true, note: null });
  });

  it('says when it has not converged', () => {
    const fit = em.fitEm(em.censoredNormalModel(), { columns: censoredSample(50) }, { maxIterations: 1 });
    expect(fit).toMatchObject({ converged: false, note: expect.stringContaining('not converged') });
  });

  it.each([
    [
      em.censoredNormalModel(),
      [
        [1, 2],
        [1, 1],
      ],
      'censored',
    ],
    [
      em.censoredNormalModel(),
      [
        [3, 3, 3],
        [0, 0, 0],
      ],
      'no scatter',
    ],
    [
      em.censoredNormalModel(['x']),
      [
        [1, 2, 4],
        [0, 0, 0],
        [7, 7, 7],
      ],
      'constant',
    ],
    [
      em.censoredExponentialModel(),
      [
        [1, 2],
        [0, 0],
      ],
      'censored',
    ],
    [
      em.censoredWeibullModel(),
      [
        [5, 5, 2],
        [1, 1, 0],
      ],
      'unbounded',
    ],
    [em.gaussianMixtureModel(2), [[...Array(50).fill(0), -0.25, 0.25, 0.5]], 'collapsed'],
    [em.gaussianMixtureModel(2), [[]], 'no rows'],
  ])('gives null and the reason where there is no maximum (%#)', (model, columns, reason) => {
    expect(em.fitEm(model, { columns })).toMatchObject({
      params: null,
      note: expect.stringContaining(reason),
    });
  });
});

describe.each(['stepwise', 'incremental'] as const)('%s EM', (mode) => {
  describeContract('with nothing censored, it', {
    create: () => new em.OnlineEm(em.censoredNormalModel(), { mode, blockSize: 8, blocks: 4 }),
    sample: ({ normal }) => Array.from({ length: 150 }, () => [3 + normal(), 0]),
    figures: ({ params }) => params,
    batch: (rows) => {
      const mean = rows.reduce((sum, [x]) => sum + x, 0) / rows.length;
      return [mean, Math.sqrt(rows.reduce((sum, [x]) => sum + (x - mean) ** 2, 0) / rows.length)];
    },
    offset: { shift: ([x, side], by) => [x + by, side], unchanged: [1] },
    shortest: 2,
  });

  const { uniform } = seededRandom(2);
  const lives = Array.from({ length: 20_000 }, () => 3 * (-Math.log(1 - uniform())) ** (1 / 1.5));
  const lifetimes = [
    Float64Array.from(lives, (t) => Math.min(t, 4)),
    Float64Array.from(lives, (t) => +(t < 4)),
  ];

  it.each([
    ['normal', em.censoredNormalModel(), censoredSample(20_000)],
    ['exponential', em.censoredExponentialModel(), lifetimes],
    ['Weibull', em.censoredWeibullModel(), lifetimes],
  ])('ends near the batch maximum of a censored %s, in constant memory', (name, model, columns) => {
    const online = new em.OnlineEm(model, { mode });
    online.updateBatch(columns);
    const [fit, batch] = [online.read(), em.fitEm(model, { columns })];
    batch.standardErrors!.forEach((error, index) => {
      expect(Math.abs(fit.params![index] - batch.params![index])).toBeLessThan(0.5 * error);
      // The two kinds of information agree only where the model is true.
      if (name !== 'exponential') expect(fit.standardErrors![index] / error).toBeCloseTo(1, 1);
    });
    expect(online.snapshot().held).toHaveLength(32);
  });

  it('starts once a pinned stream comes to life', () => {
    const online = new em.OnlineEm(em.censoredNormalModel(), { mode, blockSize: 16, halfLife: 2000 });
    online.updateBatch([new Float64Array(2000).fill(2), new Float64Array(2000).fill(1)]);
    expect(online.read()).toMatchObject({ params: null, note: 'Every value is censored.' });
    online.updateBatch(censoredSample(20_000));
    expectFigures(online.read().params, [1, 2], 0.1);
  });
});

it('converges on the batch maximum by replacing the contributions of held blocks', () => {
  const [model, columns] = [em.censoredNormalModel(), censoredSample(640)];
  const online = new em.OnlineEm(model, { mode: 'incremental', blockSize: 64, blocks: 10 });
  online.updateBatch(columns);
  const state = online.snapshot();
  online.restore({ ...state, run: { ...state.run!, params: [-5, 9] } });
  for (let pass = 0; pass < 20; pass++) online.refine();
  expectFigures(online.read().params, em.fitEm(model, { columns }).params, 1e-7);
});

describe('a Monte Carlo E-step', () => {
  const model: em.SimulatedModel = {
    names: ['mean', 'sd'],
    fields: ['value', 'censored'],
    statistics: 3,
    starts: () => [[0, 1]],
    draw([mean, sd], [value, censored], { uniform }) {
      const x = censored
        ? mean - sd * normalQuantile((1 - uniform()) * normalCdf((mean - value) / sd))
        : value;
      return [1, x, x * x];
    },
    maximise: ([n, sum, squares]) => [sum / n, Math.sqrt(squares / n - (sum / n) ** 2)],
  };
  const columns = censoredSample(200);
  const exact = em.fitEm(em.censoredNormalModel(), { columns }).params!;

  it('is seeded, and within its reported error of the exact fit', () => {
    const [few, many] = [2, 32].map((draws) => em.fitMonteCarloEm(model, { columns }, { draws }));
    expect(em.fitMonteCarloEm(model, { columns }, { draws: 2 })).toEqual(few);
    expect(many.monteCarloErrors![1]).toBeLessThan(few.monteCarloErrors![1] / 2);
    for (const { params, monteCarloErrors } of [few, many]) {
      exact.forEach((value, at) =>
        expect(Math.abs(params![at] - value)).toBeLessThan(3.5 * monteCarloErrors![at]),
      );
    }
  });

  it('runs online', () => {
    const online = new em.OnlineEm(em.withMonteCarloStep(model, { draws: 2 }), { blockSize: 32 });
    online.updateBatch(censoredSample(10_000));
    expectFigures(online.read().params, [1, 2], 0.06);
  });
});
