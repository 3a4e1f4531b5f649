import { expect, it } from 'vitest';
import { weightingOf } from './weighting.ts';

it.each([
  [[0.333, 0.333, 0.333], undefined],
  [[1, -1], 'spread'],
  [[-1, 2, -1], 'spread'],
  [[1, 1], 'book'],
  [[1, -0.8], 'book'],
  [[8200, -8200], 'book'],
])('takes the weights %j for %s', (weights, weighting) => {
  expect(weightingOf(weights)).toBe(weighting);
});
