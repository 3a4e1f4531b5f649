// The vertical axis: what it holds, and what it leaves out.
import { formatAmount, formatCount } from '@driftline/present';
import { type Drawing, inView, type Placed } from './panel.ts';

export const ascending = (values: Placed): number[] =>
  values.filter((value) => value != null).sort((a, b) => a - b);

export const quantile = (sorted: number[], share: number): number =>
  sorted[Math.round(share * (sorted.length - 1))];

/** From the least to the most of `values`, with a margin at any end but zero. */
function padded(values: Placed): [number, number] {
  const sorted = ascending(values);
  const [least = 0, most = 1] = [sorted.at(0), sorted.at(-1)];
  const margin = 0.08 * (most - least || Math.abs(most) || 1);
  return [least === 0 ? 0 : least - margin, most + margin];
}

/**
 * Unless the drawing says what it must hold: zero, the lines in view, and most of their bands.
 * Where data is thin a band flares without limit, and to hold all of it would flatten the line.
 */
export function yRangeOf(drawing: Drawing): [number, number] {
  const { lines, extent, holds, trim = 0 } = drawing;
  const points = inView(drawing);
  if (lines[0]?.style === 'stacked') return [0, 100];
  if (holds ?? extent) return padded(extent ?? points.flatMap((at) => holds?.(at)));
  const visible = (values: Placed): number[] => ascending(points.map((at) => values[at]));
  const drawn = lines.filter(({ style }) => style !== 'backdrop');
  const lineEnds = drawn
    .flatMap(({ values }) => [
      values[points[points.length - 1]],
      ...[trim, 1 - trim].map((share) => quantile(visible(values), share)),
    ])
    .filter((end) => end != null);
  // A line that is trimmed may be zero for the most part, and then only its band gives a scale.
  const [reach, flare] = trim ? [Infinity, 0.4] : [2 * Math.max(...lineEnds.map(Math.abs)), 0.15];
  const bandEnds = drawn
    .flatMap(({ bands }) => bands)
    .flatMap(({ ends }) => [quantile(visible(ends[0]), flare), quantile(visible(ends[1]), 1 - flare)])
    .filter((end) => end !== undefined)
    .map((end) => Math.min(reach, Math.max(-reach, end)));
  return padded([0, ...lineEnds, ...bandEnds]);
}

/** What lies beyond the axis, in words. */
export function clipping(drawing: Drawing): string {
  const [low, high] = yRangeOf(drawing);
  const points = inView(drawing);
  const beyond = (values: Placed): number[] =>
    ascending(points.map((at) => values[at])).filter((value) => value < low || value > high);
  const drawn = drawing.lines.filter(({ style }) => style !== 'backdrop');
  const cut = drawn.flatMap(({ values }) => beyond(values)).sort((a, b) => Math.abs(b) - Math.abs(a));
  if (cut.length > 0) {
    const count = cut.length === 1 ? 'One value lies' : `${formatCount(cut.length)} values lie`;
    return `${count} beyond the axis, as far as ${formatAmount(cut[0], drawing.y)}.`;
  }
  const isBandCut = drawn.some(({ values, bands }) =>
    bands.some(({ ends }) =>
      ends.some(
        (end) => beyond(end).length > 0 || points.some((at) => end[at] === null && values[at] != null),
      ),
    ),
  );
  return isBandCut ? 'The band runs beyond the axis in places.' : '';
}
