import { sumOf, type Vector } from '@driftline/numerics';

export function meanOf(values: Vector): number {
  return sumOf(values) / values.length;
}

/** The values less their mean. */
export function centred(values: Vector): number[] {
  const mean = meanOf(values);
  return values.map((value) => value - mean);
}
