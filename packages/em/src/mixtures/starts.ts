import { failure } from '@driftline/core';
import { sumOf } from '@driftline/numerics';
import type { Component } from './em-steps.ts';
import type { Points } from './log-bins.ts';

export const TOO_FEW_VALUES = failure(
  'few-values',
  'There are too few distinct values for that many components.',
);

/** Guesses for components that differ in place and for ones that differ in scale. None if all values are equal. */
export function mixtureStarts({ values, weights }: Points, count: number): Component[][] {
  const total = sumOf(weights);
  const origin = values[0];
  const mean = origin + values.reduce((sum, value, at) => sum + weights[at] * (value - origin), 0) / total;
  const sd = Math.sqrt(values.reduce((sum, value, at) => sum + weights[at] * (value - mean) ** 2, 0) / total);
  if (!(sd > 0 && sd < Infinity)) return [];
  if (count === 1) return [[{ weight: 1, mean, sd }]];

  const order = values.map((_, at) => at).sort((a, b) => values[a] - values[b]);
  const apart: Component[] = [];
  let below = 0;
  for (const at of order) {
    below += weights[at];
    while (apart.length < count && below >= (total * (apart.length + 0.5)) / count) {
      apart.push({ weight: 1 / count, mean: values[at], sd: sd / count });
    }
  }
  // Each is a third as common as the one before, and three times as wide; together they have the data's variance.
  const first = 2 / 3 / (1 - 3 ** -count);
  const narrowest = sd / Math.sqrt((first * (3 ** count - 1)) / 2);
  const nested = apart.map((_, j) => ({ weight: first / 3 ** j, mean, sd: narrowest * 3 ** j }));
  // Ties can put two guesses on one value, and equal components never part.
  return apart.some(({ mean }, j) => mean === apart[j + 1]?.mean) ? [nested] : [apart, nested];
}
