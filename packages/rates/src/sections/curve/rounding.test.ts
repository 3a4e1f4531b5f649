import fc from 'fast-check';
import { expect, it } from 'vitest';
import { rounded } from './rounding.ts';

it('prints in ten digits, and moves by at most half of the last', () => {
  const values = fc.tuple(fc.double({ min: -10, max: 10, noNaN: true }), fc.integer({ min: -30, max: 30 }));
  const property = fc.property(values, ([mantissa, exponent]) => {
    const value = mantissa * 10 ** exponent;
    expect(Number(rounded(value).toPrecision(10)) + 0).toBe(rounded(value) + 0);
    expect(Math.abs(rounded(value) - value)).toBeLessThanOrEqual(5.001e-10 * Math.abs(value));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
