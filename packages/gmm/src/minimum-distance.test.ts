import { expectFigures } from '@driftline/core/contract-suite';
import { expect, it } from 'vitest';
import { minimumDistance, poolOnLine } from './index.ts';

it('pools estimates of one quantity by their precisions', () => {
  const fit = minimumDistance(
    { values: [1, 2], errors: [1, 2] },
    { predict: ([mean]) => [mean, mean], start: [0] },
  );
  expectFigures([fit.params[0], fit.se[0], fit.j], [1.2, Math.sqrt(0.8), 0.2], 1e-8);
});

it('takes correlated errors', () => {
  const errors = [
    [1, 0.5],
    [0.5, 1],
  ];
  const fit = minimumDistance({ values: [1, 2], errors }, { predict: ([mean]) => [mean, mean], start: [0] });
  expectFigures([fit.params[0], fit.se[0], fit.j], [1.5, Math.sqrt(0.75), 1], 1e-8);
});

it('puts a line through two estimates, with α = φ − βt', () => {
  expectFigures(poolOnLine({ values: [5, 9], errors: [1, 1] }, [1, 3]).params, [3, 2], 1e-8);
});

it('with equal weights is least squares, with errors that allow for unequal precision', () => {
  const fit = poolOnLine({ values: [1, 2, 4], errors: [1, 2, 3], weighting: 'equal' }, [-1, 0, 1]);
  expectFigures([...fit.params, ...fit.se], [7 / 3, 1.5, Math.sqrt(14) / 3, Math.sqrt(10) / 2], 1e-8);
  expect(fit.j).toBeCloseTo(1 / 26, 8);
});

it('refuses lists of different lengths', () => {
  expect(() => poolOnLine({ values: [1, 2, 4], errors: [1, 1, 1] }, [0, 1])).toThrow('3 values, but 2');
});
