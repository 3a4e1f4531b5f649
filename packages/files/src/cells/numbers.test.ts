import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readNumber } from './numbers.ts';

test('every decimal gives the very double that Number gives', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^-?\d{1,9}(\.\d{0,12})?$/), (text) => {
      expect(readNumber(text, '.')).toBe(Number(text));
      expect(readNumber(text.replace('.', ','), ',')).toBe(Number(text));
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test.each([
  ['1,234.5', '.', 1234.5],
  ['1.234,5', ',', 1234.5],
  ['1\u00a0234,5', ',', 1234.5],
  ['+5.31E-2', '.', 0.0531],
  ['５.３１％', '.', 5.31],
  ['0.25-', '.', -0.25],
  ['5.31', ',', NaN],
  ['1.2.3', '.', NaN],
  ['-', '.', NaN],
  ['Infinity', '.', NaN],
] as const)('%s with the mark "%s" is %d', (text, mark, expected) => {
  expect(readNumber(text, mark)).toBe(expected);
});
