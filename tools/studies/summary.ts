// Summaries of many simulated estimates, by direct sums, so that they owe nothing to the code under study.
import type { Figure } from '@driftline/schema';

/** The mean of numbers, or the share of flags that are true. */
export function mean(values: (number | boolean)[]): number {
  return values.reduce<number>((sum, value) => sum + Number(value), 0) / values.length;
}

/** The order statistic that has `share` of the values before it. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const rank = Math.min(Math.max(Math.floor(share * values.length), 0), values.length - 1);
  return Float64Array.from(values).sort()[rank];
}

/** Many estimates of one value: their mean, its standard error, and the scatter of one. */
export type Summary = Record<'mean' | 'error' | 'sd', number>;

export function summarise(values: number[]): Summary {
  const centre = mean(values);
  const error = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
  return { mean: centre, error, sd: error * Math.sqrt(values.length) };
}

/** A missing figure covers nothing, and a null end is unbounded. */
export function covers(figure: Figure | null | undefined, truth: number): boolean {
  return !!figure && (figure.low ?? -Infinity) <= truth && truth <= (figure.high ?? Infinity);
}

/** 1, 2, … `count`. */
export function seeds(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index + 1);
}

/** The value, or an error if an estimator declined on data that it should fit. */
export function given<Value>(value: Value | null | undefined): Value {
  if (value === null || value === undefined) throw new Error('an estimator gave no answer');
  return value;
}
