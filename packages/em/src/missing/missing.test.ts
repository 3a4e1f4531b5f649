import { seededRandom } from '@driftline/core';
import { expectFigures } from '@driftline/core/contract-suite';
import { expect, it } from 'vitest';
import { fitHotDeck, fitMeanScore } from '../index.ts';

const valuesOf = (fit) => fit.coefficients.map(({ value }) => value);

/** Rows from counts of (outcome, covariate). */
function table(...cells: [y: number, x: number | null, count: number][]) {
  const rows = cells.flatMap(([y, x, count]) => Array.from({ length: count }, () => ({ y, x })));
  return { outcome: rows.map(({ y }) => y), covariates: [rows.map(({ x }) => x)] };
}

const study = table([0, 0, 60], [0, 1, 20], [0, null, 240], [1, 0, 30], [1, 1, 50], [1, null, 20]);

it("gives a two-by-two table's closed form, with Woolf's standard error", () => {
  const fit = fitMeanScore(study, { family: 'logistic' });
  expectFigures(valuesOf(fit), [Math.log((30 * 1.25) / (60 * 4)), Math.log(5)], 1e-9);
  const [intercept, slope] = fit.coefficients!;
  expect(intercept.completeCases).toBeCloseTo(Math.log(0.5), 9);
  expect(slope.se / Math.sqrt(1 / 60 + 1 / 20 + 1 / 30 + 1 / 50)).toBeCloseTo(1, 1);
  expect(slope.bias).toBeCloseTo(0, 12);
});

it('has a hot deck that is seeded, and tends to the mean score', () => {
  const [first, again, other] = [1, 1, 2].map((seed) => fitHotDeck(study, { family: 'logistic', seed }));
  expect(again).toEqual(first);
  expect(valuesOf(other)).not.toEqual(valuesOf(first));
  const [many, limit] = [fitHotDeck, fitMeanScore].map((fit) =>
    fit(study, { family: 'logistic', imputations: 300 }),
  );
  expectFigures(valuesOf(many), valuesOf(limit), 0.02);
  expect(first.coefficients![1].se).toBeGreaterThan(limit.coefficients![1].se);
});

it('is least squares when nothing is missing, even far from zero', () => {
  const fit = fitMeanScore({ outcome: [1, 3, 2, 6], covariates: [[0, 1, 2, 3].map((x) => x + 1e9)] });
  expect(fit.coefficients![1].value).toBeCloseTo(1.4, 9);
});

it('ignores rows of weight zero', () => {
  const { normal } = seededRandom(1);
  const x = Array.from({ length: 200 }, normal);
  const [outcome, seen] = [
    x.map((value) => value + normal()),
    x.map((value, row) => (row % 3 ? value : NaN)),
  ];
  const weighted = fitMeanScore({
    outcome,
    covariates: [seen],
    weights: x.map((_, row) => Number(row < 120)),
  });
  const cut = fitMeanScore({ outcome: outcome.slice(0, 120), covariates: [seen.slice(0, 120)] });
  expectFigures(valuesOf(weighted), valuesOf(cut), 1e-9);
});

it.each([
  [table([0, 0, 9], [0, 1, 9], [1, null, 5]), 'No complete row matches 5'],
  [table([0, 1, 9], [1, 1, 9], [1, null, 5]), 'constant'],
  [table([0, 0, 9], [1, 1, 9], [1, null, 5]), 'unbounded'],
  [table(), 'too few'],
])('gives null and the reason where there is no fit (%#)', (data, reason) => {
  for (const fit of [fitMeanScore, fitHotDeck]) {
    expect(fit(data, { family: 'logistic' })).toMatchObject({
      coefficients: null,
      note: expect.stringContaining(reason),
    });
  }
});

it('names a bad outcome', () => {
  expect(() => fitMeanScore(table([2, 0, 1]), { family: 'logistic' })).toThrow('not 2 at row 0');
  expect(() => fitMeanScore(table([NaN, 0, 1]))).toThrow('row 0');
});
