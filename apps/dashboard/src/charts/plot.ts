// Turns a drawing into uPlot's options and data.
import type { Values } from '@driftline/present';
import type uPlot from 'uplot';
import { typeset } from '../view/dom.ts';
import { paint } from '../view/theme.ts';
import { drawMarks } from './marks.ts';
import type { Drawing, DrawnLine } from './panel.ts';
import { fitRange } from './range.ts';
import { inUtc, timeAxis } from './time-axis.ts';

const FONT = '12px system-ui, sans-serif';
const WHOLE_YEARS = [1, 2, 5, 10, 20, 50, 100];

const tickLabels = (_plot: uPlot, ticks: number[]): string[] =>
  ticks.map((tick) => typeset(String(Number(tick.toPrecision(8)))));

function axis(label: string): uPlot.Axis {
  const grid = { stroke: paint('rule'), width: 1 };
  return {
    label,
    labelSize: 18,
    labelFont: FONT,
    font: FONT,
    stroke: paint('muted'),
    grid,
    ticks: { show: false },
    gap: 4,
    values: tickLabels,
  };
}

function seriesOf({ colour, style }: DrawnLine): uPlot.Series {
  // A value between two holes has no line, so it gets a dot.
  const alone: uPlot.Series.Points.Filter = ({ data }, index) =>
    [...data[index].keys()].filter(
      (at) => data[index][at] != null && data[index][at - 1] == null && data[index][at + 1] == null,
    );
  if (style === 'backdrop')
    return { scale: 'backdrop', fill: paint(colour, 0.22), width: 0, points: { show: false } };
  if (style === 'stacked') return { fill: paint(colour, 0.6), width: 0, points: { show: false } };
  return {
    stroke: paint(colour),
    width: style ? 1.25 : 2,
    dash: style === 'dashed' ? [5, 4].map((length) => length * devicePixelRatio) : undefined,
    points: { show: false, filter: alone, fill: paint(colour), size: 4 },
  };
}

/** Bands are drawn here because uPlot's own have no unbounded ends: those run to the edge of the chart. */
function drawBand(plot: uPlot, x: number[], { colour, values, band }: DrawnLine): void {
  if (!band) return;
  const { ctx, bbox } = plot;
  const pixel = (ends: Values, at: number, edge: number): [number, number] => {
    const y = ends[at] === null ? edge : plot.valToPos(ends[at], 'y', true);
    return [plot.valToPos(x[at], 'x', true), Math.min(1e5, Math.max(-1e5, y))];
  };
  ctx.beginPath();
  for (let at = 1; at < x.length; at++) {
    if (values[at - 1] === null || values[at] === null) continue;
    ctx.moveTo(...pixel(band[0], at - 1, bbox.top + bbox.height));
    ctx.lineTo(...pixel(band[0], at, bbox.top + bbox.height));
    ctx.lineTo(...pixel(band[1], at, bbox.top));
    ctx.lineTo(...pixel(band[1], at - 1, bbox.top));
  }
  ctx.fillStyle = paint(colour, 0.18);
  ctx.fill();
}

function drawRules(plot: uPlot, { marker, underlay }: Drawing): void {
  const { ctx, bbox } = plot;
  const pixel = devicePixelRatio;
  ctx.fillStyle = paint('muted', 0.7);
  if (!underlay) ctx.fillRect(bbox.left, Math.round(plot.valToPos(0, 'y', true)) - pixel, bbox.width, pixel);
  if (!marker || marker.x > (plot.scales.x.max ?? Infinity)) return;
  const x = Math.min(Math.round(plot.valToPos(marker.x, 'x', true)), bbox.left + bbox.width - pixel);
  const onRight = x > bbox.left + bbox.width / 2;
  ctx.fillStyle = paint('ink', 0.8);
  ctx.fillRect(x, bbox.top, pixel, bbox.height);
  ctx.font = FONT.replace('12', String(12 * pixel));
  ctx.textAlign = onRight ? 'right' : 'left';
  ctx.textBaseline = 'top';
  ctx.fillText(marker.label, x + (onRight ? -4 : 5) * pixel, bbox.top + 2 * pixel);
}

function withinAxes({ ctx, bbox }: uPlot, draw: () => void): void {
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  draw();
  ctx.restore();
}

function drawUnderLines(plot: uPlot, drawing: Drawing): void {
  drawing.underlay?.draw(plot);
  for (const line of drawing.lines) drawBand(plot, drawing.x.values, line);
  drawRules(plot, drawing);
}

export function dataOf({ x, lines }: Drawing): uPlot.AlignedData {
  let tops: Values = [];
  const stack = (values: Values): Values =>
    (tops = values.map((value, at) => (value === null ? null : value + (tops[at] ?? 0))));
  return [x.values, ...lines.map(({ values, style }) => (style === 'stacked' ? stack(values) : values))];
}

/** Two drawings with the same layout can share a plot. */
export function layoutOf({ x, y, lines }: Drawing): string {
  return JSON.stringify([x.label, y.label, lines.map(({ colour, style }) => [colour, style])]);
}

/** `current` gives the drawing of the moment; its layout must stay the same. */
export function optionsOf(current: () => Drawing): Omit<uPlot.Options, 'width' | 'height'> {
  const { x, y, lines } = current();
  const overTime = x.label === 'Time';
  const yRange = (plot: uPlot): [number, number] => {
    const [first, last] = plot.series[0].idxs ?? [0, Infinity];
    return current().yRange ?? fitRange(current(), first, last);
  };
  const longest = (labels: string[] | null): number =>
    Math.max(3, ...(labels ?? []).map(({ length }) => length));
  return {
    ms: 1,
    pxAlign: false,
    tzDate: inUtc,
    padding: [8, 14, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      points: { show: false },
      drag: { x: overTime },
      sync: overTime ? { key: 'time' } : undefined,
    },
    scales: {
      x: { time: overTime },
      y: { range: yRange },
      backdrop: { range: (_plot, _least, most) => [0, 3.5 * most || 1] },
    },
    axes: [
      overTime
        ? timeAxis(axis(x.label))
        : { ...axis(x.label), size: 22, ...(x.label === 'Year' && { incrs: WHOLE_YEARS }) },
      { ...axis(y.label), size: (_plot, labels) => 10 + 7.5 * longest(labels) },
    ],
    series: [{}, ...lines.map(seriesOf)],
    bands: lines.flatMap(({ style }, at) => (style === 'stacked' && at > 0 ? { series: [at + 1, at] } : [])),
    hooks: {
      drawAxes: [(plot) => withinAxes(plot, () => drawUnderLines(plot, current()))],
      draw: [
        (plot) => withinAxes(plot, () => current().underlay?.drawOver?.(plot)),
        (plot) => drawMarks(plot, current().marks ?? []),
      ],
    },
  };
}
