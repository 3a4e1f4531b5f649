// Alerts on a chart through time.
import type { Line } from '@driftline/present';
import type { Alert } from '@driftline/rates/record';
import { printable } from '@driftline/schema';
import type uPlot from 'uplot';
import { coloured, element } from '../view/dom.ts';
import { paint } from '../view/theme.ts';

/** A sign above the lines, at a time. Kinds differ in shape as well as in colour. */
export interface AlertMark {
  x: number;
  label: string;
  glyph: string;
  /** From the top. One move can raise both a change in vol and another kind, and neither may hide the other. */
  row: number;
  colour: NonNullable<Line['colour']>;
}

/** In CSS pixels. */
const SIZE = 11;

const SIGNS = new Map<string, Pick<AlertMark, 'glyph' | 'colour' | 'row'>>([
  ['vol-up', { glyph: '▲', colour: 'red', row: 0 }],
  ['vol-down', { glyph: '▼', colour: 'green', row: 0 }],
  ['extreme-move', { glyph: '◆', colour: 'purple', row: 1 }],
]);

export function markOf({ time, kind }: Alert): AlertMark {
  const label = printable(kind).replaceAll('-', ' ');
  return { x: Date.parse(time), label, ...(SIGNS.get(kind) ?? { glyph: '●', colour: 'muted', row: 2 }) };
}

export function drawMarks(plot: uPlot, marks: AlertMark[]): void {
  const { ctx, bbox } = plot;
  const { min = -Infinity, max = Infinity } = plot.scales.x;
  ctx.save();
  ctx.font = `${SIZE * devicePixelRatio}px system-ui, sans-serif`;
  ctx.textAlign = 'center';
  ctx.textBaseline = 'top';
  for (const { x, glyph, colour, row } of marks) {
    if (x < min || x > max) continue;
    ctx.fillStyle = paint(colour);
    ctx.fillText(glyph, plot.valToPos(x, 'x', true), bbox.top + row * SIZE * devicePixelRatio);
  }
  ctx.restore();
}

/** A key for each kind among `marks`. */
export function markKeys(marks: AlertMark[]): HTMLElement[] {
  const kinds = new Map(marks.map((mark) => [mark.label, mark]));
  return [...kinds.values()].map(({ glyph, colour, label }) =>
    element('span', {}, coloured(colour, element('span', {}, `${glyph} `)), label),
  );
}

/** The kinds marked after the point before `index`, up to that point. */
export function marksAt(marks: AlertMark[], times: number[], index: number): string[] {
  const within = marks.filter(({ x }) => x > (times[index - 1] ?? -Infinity) && x <= times[index]);
  return [...new Set(within.map(({ glyph, label }) => `${glyph} ${label}`))];
}
