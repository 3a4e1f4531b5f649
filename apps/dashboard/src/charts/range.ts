import type { Values } from '@driftline/present';
import type { Drawing } from './panel.ts';

export const ascending = (values: Values): number[] =>
  values.filter((value) => value !== null).sort((a, b) => a - b);

export const quantile = (sorted: number[], share: number): number =>
  sorted[Math.round(share * (sorted.length - 1))];

/**
 * A vertical range for the points `first` to `last` that holds zero, the lines, and most of their bands.
 * Where data is thin a band flares without limit, and to hold all of it would flatten the line.
 */
export function fitRange({ lines, trim = 0 }: Drawing, first: number, last: number): [number, number] {
  const visible = (values: Values | undefined): number[] => ascending(values?.slice(first, last + 1) ?? []);
  const drawn = lines.filter(({ style }) => style !== 'backdrop');
  const lineEnds = drawn
    .flatMap(({ values }) => [
      values[last],
      ...[trim, 1 - trim].map((share) => quantile(visible(values), share)),
    ])
    .filter((end) => end != null);
  const reach = 2 * Math.max(...lineEnds.map(Math.abs));
  const bandEnds = drawn
    .flatMap(({ band }) => [quantile(visible(band?.[0]), 0.15), quantile(visible(band?.[1]), 0.85)])
    .filter((end) => end !== undefined)
    .map((end) => Math.min(reach, Math.max(-reach, end)));
  return padded([0, ...lineEnds, ...bandEnds]);
}

/** From the least to the most of `values`, with a margin at any end but zero. */
export function padded(values: number[]): [number, number] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const margin = 0.08 * (most - least || Math.abs(most) || 1);
  return [least === 0 ? 0 : least - margin, most + margin];
}
