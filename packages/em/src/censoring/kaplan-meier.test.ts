import { seededRandom } from '@driftline/core';
import { describeContract, expectFigures } from '@driftline/core/contract-suite';
import { expect, it } from 'vitest';
import { KaplanMeier, medianSurvival, survivalAt } from '../index.ts';

type Spell = [number, number, number];

function fitted(spells: Spell[], options = {}) {
  const estimator = new KaplanMeier(options);
  for (const spell of spells) estimator.update(...spell);
  return estimator;
}

describeContract('KaplanMeier', {
  create: () => new KaplanMeier(),
  sample: ({ uniform }) =>
    Array.from({ length: 200 }, (): Spell => {
      const entry = Math.floor(4 * uniform() ** 3);
      return [entry, entry + Math.ceil(20 * uniform()), Number(uniform() < 0.7)];
    }),
  figures: (curve) => curve && [3, 10].map((time) => survivalAt(curve, time)!.survival),
  batch: (rows, weights) => {
    const total = (test) => rows.reduce((sum, row, at) => sum + (test(row) ? weights[at] : 0), 0);
    const hazard = (t) =>
      total(([, exit, event]) => event && exit === t) / total(([from, to]) => from < t && t <= to);
    const survival = (t) => (t === 0 ? 1 : survival(t - 1) * (1 - hazard(t)));
    return [3, 10].map(survival);
  },
  shortest: 10,
});

it('leaves a late entry out of the risk set until it has entered', () => {
  const curve = fitted([
    [0, 1, 1],
    [0, 3, 0],
    [1, 2, 1],
  ]).read()!;
  expect(curve.steps.map(({ time, survival }) => [time, survival])).toEqual([
    [1, 0.5],
    [2, 0.25],
  ]);
  expectFigures(
    curve.steps.map(({ se }) => se),
    [0.5 * Math.SQRT1_2, 0.25],
    1e-12,
  );
  expect(survivalAt(curve, 3.5)).toBeNull();
});

it('has no median when everything is censored', () => {
  const curve = fitted([
    [0, 2, 0],
    [0, 5, 0],
  ]).read()!;
  expect([survivalAt(curve, 4)!.survival, medianSurvival(curve)]).toEqual([1, null]);
});

it('names a spell that cannot be', () => {
  expect(() => fitted([[3, 3, 1]])).toThrow('from 3 to 3 at row 0');
  expect(() => fitted([[0, 3, 2]])).toThrow('0 or 1');
});

it('stays close to the exact curve in bounded memory, however it is merged', () => {
  const { uniform } = seededRandom(1);
  const spells = Array.from({ length: 20_000 }, (): Spell => {
    const [entry, life, watch] = [uniform() < 0.5 ? 0 : uniform(), -Math.log(uniform()), 3 * uniform()];
    return [entry, entry + Math.min(life, watch), Number(life < watch)];
  });
  const [exact, bounded] = [1e6, 512].map((times) => fitted(spells, { times }));
  const merged = fitted(spells.slice(0, 100), { times: 512 });
  merged.merge(fitted(spells.slice(100), { times: 512 }));
  expect(bounded.snapshot().cells.length).toBeLessThanOrEqual(512);
  expect(merged.read()).toEqual(bounded.read());
  expect(bounded.read()!.pooled).toBe(true);
  for (const time of [0.25, 1, 2]) {
    const [wanted, found] = [exact, bounded].map((estimator) => survivalAt(estimator.read()!, time)!);
    expect(Math.abs(found.survival - wanted.survival)).toBeLessThan(0.1 * wanted.se);
    expect(found.se / wanted.se).toBeCloseTo(1, 1);
  }
});
