import { expect, it } from 'vitest';
import { firstDifference } from './deployment.ts';

const lines = (text) => text.split(' ').map(([symbol, sequence]) => JSON.stringify({ symbol, sequence }));
const expected = lines('A1 B1 A2 B2');

it('lets symbols interleave in any way', () => {
  expect(firstDifference(lines('B1 B2 A1 A2'), expected)).toBeUndefined();
});

it.each([
  ['lost', 'A1 B1 B2'],
  ['lost at the end', 'A1 B1 A2'],
  ['doubled', 'A1 A1 B1 A2 B2'],
  ['doubled at the end', 'A1 B1 A2 B2 B2'],
  ['out of order', 'A2 B1 A1 B2'],
  ['of another symbol', 'A1 B1 A2 B2 C1'],
])('finds an estimate that is %s', (_, actual) => {
  expect(firstDifference(lines(actual), expected)).toBeTypeOf('string');
});

it('does not pass when nothing was expected', () => {
  expect(firstDifference([], [])).toMatch('prove nothing');
});
