import { Moments } from '@driftline/core';

/** What many estimates of one known value show. */
export interface Summary {
  mean: number;
  /** The standard error of `mean`. */
  error: number;
  /** The scatter of one estimate. */
  sd: number;
}

export function summarise(values: number[]): Summary {
  const moments = new Moments();
  moments.updateBatch([Float64Array.from(values)]);
  const reading = moments.read();
  if (!reading || reading.variance === null) throw new Error('a summary needs two values');
  const sd = Math.sqrt(reading.variance);
  return { mean: reading.mean, error: sd / Math.sqrt(values.length), sd };
}

export function shareOf(flags: boolean[]): number {
  return flags.filter(Boolean).length / flags.length;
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
