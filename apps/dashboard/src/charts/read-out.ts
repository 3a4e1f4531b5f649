// A drawing in words: its key, and its values at one point.
import { capitalised, formatAmount, formatInterval, formatMoment, withUnitAfter } from '@driftline/present';
import { printable } from '@driftline/schema';
import { coloured, element, typeset } from '../view/dom.ts';
import { markKeys, marksAt } from './marks.ts';
import type { Drawing, DrawnLine } from './panel.ts';

function keyOf(label: string, colour: string, className = '', opacity = ''): HTMLElement {
  const swatch = coloured(colour, element('i', { className }));
  swatch.style.opacity = opacity;
  return element('span', {}, swatch, printable(label));
}

export function keysOf({ lines, marks = [], underlay }: Drawing): HTMLElement[] {
  return [
    ...lines.flatMap(({ label, colour, style, bands }) => [
      keyOf(label, colour, style),
      ...bands.map((band, at) => keyOf(band.label, colour, 'backdrop', String(0.18 * (at + 1)))),
    ]),
    ...markKeys(marks),
    ...(underlay ? [underlay.key] : []),
  ];
}

/** A line with no point of its own at this time gives its last one, and that one's time. */
function lineAt(
  { x, y, time }: Drawing,
  { label, values, bands, style }: DrawnLine,
  index: number,
): string[] {
  const at = time ? values.findLastIndex((value, place) => place <= index && value !== undefined) : index;
  if (values[at] == null || style === 'backdrop') return [];
  const when = at === index ? '' : ` on ${formatMoment(x.values[at])}`;
  return [
    `${printable(label)}: ${formatAmount(values[at], y)}${when}`,
    ...bands.map(({ label, ends: [low, high] }) => {
      const interval = formatInterval({ low: low[at] ?? null, high: high[at] ?? null }, y);
      return `\u2003${label}: ${/\d$/.test(interval) ? withUnitAfter(interval, y) : interval}`;
    }),
  ];
}

/** `level` is where the pointer stands on the vertical axis. */
export function readOut(drawing: Drawing, index: number, level: number): string {
  const { x, time, lines, marks = [], underlay } = drawing;
  const at = x.values[index];
  if (time?.gaps?.has(at)) return 'No data here';
  const place = time
    ? formatMoment(at, ' UTC')
    : `${capitalised(x.label)}: ${printable(x.names?.[index] ?? formatAmount(at, x))}`;
  const values = lines.flatMap((line) => lineAt(drawing, line, index));
  return typeset(
    [place, ...values, ...marksAt(marks, x.values, index), underlay?.read(index, level) ?? '']
      .join('\n')
      .trim(),
  );
}
