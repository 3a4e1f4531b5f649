import * as z from 'zod';

export const weightingSchema = z
  .enum(['spread', 'book'])
  .optional()
  .describe(
    'For a basket that is no mean of rates: a `spread` if its weights sum to 0 and none is beyond ±2, and else a `book`',
  );

/** A butterfly's body. */
const LARGEST_LEG = 2;
/** Thirds may be typed as 0.333. */
const ROUNDING = 0.005;

/** What a sum of rates with these weights is, if it is not itself a rate. */
export function weightingOf(weights: readonly number[]): z.infer<typeof weightingSchema> {
  const sum = weights.reduce((a, b) => a + b, 0);
  if (weights.some((weight) => Math.abs(weight) > LARGEST_LEG)) return 'book';
  if (Math.abs(sum - 1) < ROUNDING) return undefined;
  return Math.abs(sum) < ROUNDING ? 'spread' : 'book';
}
