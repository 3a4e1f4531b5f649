import { describe, expect, it } from 'vitest';
import { zeroYields } from './zero-yields.ts';

const maturities = [1 / 12, 0.25, 1, 2, 5, 10, 20, 30];
const BASIS_POINT = 1e-4;

function vasicekYield({ alpha, beta, sigma, rate }, years) {
  const b = -Math.expm1(-beta * years) / beta;
  const logA = (alpha - sigma ** 2 / (2 * beta ** 2)) * (b - years) - (sigma * b) ** 2 / (4 * beta);
  return (b * rate - logA) / years;
}

function cirYield({ alpha, beta, sigma, rate }, years) {
  const root = Math.hypot(beta, Math.SQRT2 * sigma);
  const fade = Math.exp(-root * years);
  const divisor = (root + beta) * (1 - fade) + 2 * root * fade;
  const logA =
    ((2 * alpha * beta) / sigma ** 2) * (Math.log((2 * root) / divisor) + ((beta - root) * years) / 2);
  return (((2 * (1 - fade)) / divisor) * rate - logA) / years;
}

const cases = (sigmas) =>
  [0.02, 0.08].flatMap((alpha) =>
    [0.01, 0.05, 0.2, 1, 80].flatMap((beta) =>
      sigmas.flatMap((sigma) => [0, 0.001, 0.05, 0.15].map((rate) => ({ alpha, beta, sigma, rate }))),
    ),
  );

function worstError(all, volOf, closedForm) {
  const errors = all.flatMap((params) => {
    const dynamics = { drift: (r) => params.beta * (params.alpha - r), vol: (r) => params.sigma * volOf(r) };
    const yields = zeroYields(dynamics, { rate: params.rate, unit: 'decimal', maturities });
    return yields.map((value, index) => Math.abs((value ?? NaN) - closedForm(params, maturities[index])));
  });
  return Math.max(...errors);
}

describe('zeroYields', () => {
  const vasicek = { drift: (r) => 0.3 * (5 - r), vol: () => 1.2 };

  it('matches Vasicek within 0.1 bp out to 30 years', () => {
    expect(worstError(cases([0.001, 0.01, 0.03]), () => 1, vasicekYield)).toBeLessThan(0.1 * BASIS_POINT);
  });

  it('matches CIR within 0.1 bp, also where the rate reaches zero', () => {
    expect(worstError(cases([0.01, 0.1, 0.3]), Math.sqrt, cirYield)).toBeLessThan(0.1 * BASIS_POINT);
  });

  it('moves the long-run level by −λσ/β, and keeps the order of the maturities', () => {
    const yields = zeroYields(vasicek, {
      rate: 2,
      unit: 'percent',
      maturities: [30, 1, 30],
      riskPrice: -0.25,
    });
    const params = { alpha: 0.06, beta: 0.3, sigma: 0.012, rate: 0.02 };
    [30, 1, 30].forEach((years, index) =>
      expect(yields[index]).toBeCloseTo(100 * vasicekYield(params, years), 3),
    );
  });

  it("gives the same in basis points, and Merton's yield without reversion", () => {
    const [value] = zeroYields(
      { drift: () => 10, vol: () => 100 },
      { rate: -50, unit: 'bp', maturities: [20] },
    );
    expect(value).toBeCloseTo(-50 + (10 * 20) / 2 - (1e4 * (0.01 * 20) ** 2) / 6, 1);
  });

  it('gives a short yield alone and beside a long one alike, where vol bends sharply', () => {
    const kinked = { drift: (r) => 0.1 * (2.5 - r), vol: (r) => Math.min(Math.max(18 - 30 * r, 8), 18) };
    const options = { rate: 0.4, unit: 'percent', lowerBound: -1, tolerance: 0.01 } as const;
    const [alone] = zeroYields(kinked, { ...options, maturities: [1 / 12], tolerance: 0 });
    const [beside] = zeroYields(kinked, { ...options, maturities: [1 / 12, 30] });
    expect(Math.abs(beside! - alone!)).toBeLessThan(0.01 * (alone! - 0.4));
  });

  it('prices a rate with no vol', () => {
    const options = { rate: 3, unit: 'percent', maturities: [10] } as const;
    expect(zeroYields({ drift: () => 0, vol: () => 0 }, options)).toEqual([3]);
    expect(zeroYields({ drift: () => 0.1, vol: () => 0 }, options)[0]).toBeCloseTo(3.5, 3);
  });

  it('gives null where a price overflows', () => {
    const wild = { drift: () => 0, vol: () => 5 };
    expect(zeroYields(wild, { rate: 5, unit: 'decimal', maturities: [30] })).toEqual([null]);
  });

  it('names bad input', () => {
    const options = { rate: 5, unit: 'percent', maturities: [1] } as const;
    expect(() => zeroYields(vasicek, { ...options, maturities: [0] })).toThrow(/maturity/);
    expect(() => zeroYields(vasicek, { ...options, unit: 'pct' as 'bp' })).toThrow(/unit/);
    expect(() => zeroYields({ ...vasicek, vol: Math.sqrt }, { ...options, rate: -1 })).toThrow(/vol is NaN/);
    // Dynamics that ignore the rate do not pass its NaN on.
    expect(() => zeroYields({ drift: () => 0, vol: () => 1 }, { ...options, rate: NaN })).toThrow(/rate NaN/);
    for (const resolution of [NaN, -1, 0, Infinity])
      expect(() => zeroYields(vasicek, { ...options, resolution })).toThrow(/resolution/);
  });
});
