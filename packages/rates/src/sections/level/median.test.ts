import fc from 'fast-check';
import { expect, it } from 'vitest';
import { medianOf } from './median.ts';

it('is the middle of the sorted values, whether or not the guess holds it', () => {
  const small = fc.integer({ min: -9, max: 9 });
  const property = fc.property(fc.array(small, { minLength: 1 }), small, small, (values, low, high) => {
    const sorted = values.toSorted((a, b) => a - b);
    const middle = (sorted.length - 1) / 2;
    const expected = (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
    expect(medianOf(Float64Array.from(values), low, high)).toBe(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
