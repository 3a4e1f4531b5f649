import { inverse, Matrix } from 'ml-matrix';
import { describe, expect, it } from 'vitest';
import {
  effectiveCount,
  fiellerInterval,
  firstRoot,
  invert,
  invertCovariance,
  quadraticForm,
  sandwich,
  solve,
  times,
  Z95,
} from './index.ts';

describe('factorisations', () => {
  const positive = [
    [4e12, 2e6, 0.6],
    [2e6, 5, 1e-6],
    [0.6, 1e-6, 3e-12],
  ];
  const repeating = [
    [1, 2, 0],
    [2, 4, 0],
    [0, 0, 9],
  ];

  it('solve and invert in any units, as LU does', () => {
    const expected = inverse(new Matrix(positive));
    invert(positive)!.forEach((row, i) =>
      row.forEach((value, j) => expect(value / expected.get(i, j)).toBeCloseTo(1, 10)),
    );
    const x = [1e-6, 2, 3e6];
    solve(positive, times(positive, x))!.forEach((value, i) => expect(value / x[i]).toBeCloseTo(1, 10));
  });

  it('refuse a matrix that is singular, indefinite or not finite', () => {
    for (const matrix of [
      repeating,
      [
        [1, 2],
        [2, 1],
      ],
      [[-1]],
      [[0]],
      [[NaN]],
      [[Infinity]],
    ])
      expect(invert(matrix)).toBeNull();
  });

  it('give a generalised inverse and the rank where rows repeat', () => {
    const { inverse, rank } = invertCovariance(repeating);
    expect(rank).toBe(2);
    sandwich(repeating, inverse)
      .flat()
      .forEach((value, at) => expect(value).toBeCloseTo(repeating.flat()[at], 12));
    expect(invertCovariance([[0]])).toEqual({ inverse: [[0]], rank: 0 });
  });

  it('keeps four digits of a quadratic form in the inverse, where wide kernels leave the matrix nearly singular', () => {
    const places = Array.from({ length: 10 }, (_, place) => place / 7);
    const overlaps = places.map((a) => places.map((b) => Math.exp(-((a - b) ** 2))));
    const { inverse, rank } = invertCovariance(overlaps);
    expect(rank).toBe(10);
    // For a row s of S, s′·S⁻¹·s is that row's diagonal entry.
    for (const row of overlaps) expect(Math.abs(quadraticForm(inverse, row) - 1)).toBeLessThan(1e-4);
  });
});

describe('firstRoot', () => {
  it('finds the first of several roots, either way, in few evaluations', () => {
    let calls = 0;
    const f = (x: number) => (calls++, -Math.cos(x));
    expect(firstRoot(f, { from: 0, stride: 1, tolerance: 1e-12 })).toBeCloseTo(Math.PI / 2, 12);
    expect(calls).toBeLessThan(15);
    expect(firstRoot(f, { from: 0, stride: -0.1, growth: 2, tolerance: 0 })).toBeCloseTo(-Math.PI / 2, 14);
    expect(firstRoot(f, { from: 3, stride: 1, tolerance: 0 })).toBe(3);
  });

  it('finds the edge of a domain from the inside', () => {
    const edge = firstRoot((x) => (x > 0.3 ? Infinity : -1), { from: 0, stride: 1, tolerance: 1e-9 })!;
    expect(edge).toBeLessThanOrEqual(0.3);
    expect(edge).toBeCloseTo(0.3, 8);
  });

  it('gives null for no root and for NaN', () => {
    expect(firstRoot(() => -1, { from: 0, stride: 1, steps: 5, tolerance: 0 })).toBeNull();
    expect(firstRoot((x) => Math.sqrt(1.5 - x) - 9, { from: 0, stride: 1, tolerance: 0 })).toBeNull();
  });
});

describe('fiellerInterval', () => {
  it('ends where the t-statistic of top − r·bottom is critical', () => {
    const { low, high } = fiellerInterval(3, -2, [0.5, 0.1, 0.3]);
    const t = (r: number) => (3 + 2 * r) / Math.sqrt(0.5 - 0.2 * r + 0.3 * r * r);
    expect(t(low!)).toBeCloseTo(-Z95, 12);
    expect(t(high!)).toBeCloseTo(Z95, 12);
  });

  it('is unbounded when the divisor may be zero', () => {
    expect(fiellerInterval(3, 1, [0.5, 0, 0.3])).toMatchObject({ value: 3, low: null, high: null });
  });
});

it('counts equal weights as rows, and none as zero', () => {
  expect(effectiveCount({ weight: 2, squaredWeight: 1 })).toBe(4);
  expect(effectiveCount({ weight: 0, squaredWeight: 0 })).toBe(0);
});
