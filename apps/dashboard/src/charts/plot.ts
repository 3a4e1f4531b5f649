// Turns a drawing into uPlot's options and data.
import { printable } from '@driftline/schema';
import uPlot from 'uplot';
import { typeset } from '../view/dom.ts';
import { paint } from '../view/theme.ts';
import { drawMarks } from './marks.ts';
import { drawBands, drawRules, FONT, fadeAfter, withinAxes } from './overlays.ts';
import { type Drawing, type DrawnLine, type Placed, withUnit } from './panel.ts';
import { yRangeOf } from './range.ts';
import { inUtc, timeAxis } from './time-axis.ts';

const WHOLE_NUMBERS = [1, 10, 100, 1000, 10_000].flatMap((power) => [power, 2 * power, 5 * power]);

/** Four digits go without a comma, since they may be a year. */
const TICK = new Intl.NumberFormat('en', {
  maximumSignificantDigits: 8,
  useGrouping: 'min2',
  signDisplay: 'negative',
});
const tickLabels = (_plot: uPlot, ticks: number[]): string[] =>
  ticks.map((tick) => typeset(TICK.format(tick)));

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
  const alone: uPlot.Series.Points.Filter = ({ data }, index) => {
    const own = [...data[index].keys()].filter((at) => data[index][at] !== undefined);
    const has = (place: number): boolean => data[index][own[place]] != null;
    return own.filter((_, place) => has(place) && !has(place - 1) && !has(place + 1));
  };
  if (style === 'backdrop')
    return { scale: 'backdrop', fill: paint(colour, 0.22), width: 0, points: { show: false } };
  if (style === 'stacked') return { fill: paint(colour, 0.6), width: 0, points: { show: false } };
  if (style === 'bars')
    return {
      fill: paint(colour, 0.75),
      width: 0,
      paths: uPlot.paths.bars?.({ size: [0.6, 48] }),
      points: { show: false },
    };
  return {
    stroke: paint(colour),
    width: style === 'thin' || style === 'dashed' ? 1.25 : 2,
    dash: style === 'dashed' ? [5, 4].map((length) => length * devicePixelRatio) : undefined,
    points: {
      ...(style === 'dots' ? { show: true } : { show: false, filter: alone }),
      fill: paint(colour),
      size: 5,
    },
  };
}

/** An axis of names labels as many as fit. */
function xAxis({ x, time }: Drawing): uPlot.Axis {
  const plain = { ...axis(withUnit(x.label, x)), size: 22 };
  if (time) return timeAxis(plain);
  const { names } = x;
  if (!names) return { ...plain, ...(x.decimals === 0 && { incrs: WHOLE_NUMBERS }) };
  return {
    ...plain,
    incrs: WHOLE_NUMBERS,
    space: 6 + 7 * Math.max(...names.map(({ length }) => length)),
    values: (_plot, ticks) => ticks.map((tick) => printable(names[tick] ?? '')),
  };
}

function xRangeOf({ x: { values, names }, time }: Drawing): [number, number] {
  const margin = names || values.length === 1 ? 0.5 : 0;
  return time ? [time.shown.from, time.shown.to] : [values[0] - margin, values[values.length - 1] + margin];
}

function drawUnderLines(plot: uPlot, drawing: Drawing): void {
  drawing.underlay?.draw(plot);
  for (const line of drawing.lines) drawBands(plot, drawing.x.values, line);
  drawRules(plot, drawing);
}

export function dataOf({ x, lines }: Drawing): uPlot.AlignedData {
  let tops: Placed = [];
  const stack = (values: Placed): Placed =>
    (tops = values.map((value, at) => (value == null ? null : value + (tops[at] ?? 0))));
  return [x.values, ...lines.map(({ values, style }) => (style === 'stacked' ? stack(values) : values))];
}

/** Two drawings with the same layout can share a plot. */
export function layoutOf({ x, y, lines }: Drawing): string {
  return JSON.stringify([
    x.label,
    x.unit,
    x.names,
    y.label,
    y.unit,
    lines.map(({ colour, style }) => [colour, style]),
  ]);
}

/** `current` gives the drawing of the moment; its layout must stay the same. */
export function optionsOf(current: () => Drawing): Omit<uPlot.Options, 'width' | 'height'> {
  const { y, lines, time } = current();
  const overTime = time !== undefined;
  const longest = (labels: string[] | null): number =>
    Math.max(3, ...(labels ?? []).map(({ length }) => length));
  return {
    ms: 1,
    pxAlign: false,
    tzDate: inUtc,
    padding: [8, 18, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      points: { show: false },
      drag: { x: overTime, setScale: false, dist: 4 },
      sync: overTime
        ? {
            key: 'time',
            filters: {
              pub: (type, plot) => type !== 'mousedown' && type !== 'mouseup' && !plot.select.width,
            },
          }
        : undefined,
    },
    scales: {
      x: { time: overTime, range: () => xRangeOf(current()) },
      y: { range: () => yRangeOf(current()) },
      backdrop: { range: (_plot, _least, most) => [0, 3.5 * most || 1] },
    },
    axes: [
      xAxis(current()),
      { ...axis(withUnit(y.label, y)), size: (_plot, labels) => 10 + 7.5 * longest(labels) },
    ],
    series: [{}, ...lines.map(seriesOf)],
    bands: lines.flatMap(({ style }, at) => (style === 'stacked' && at > 0 ? { series: [at + 1, at] } : [])),
    hooks: {
      drawAxes: [(plot) => withinAxes(plot, () => drawUnderLines(plot, current()))],
      draw: [
        (plot) => withinAxes(plot, () => current().underlay?.drawOver?.(plot)),
        (plot) => drawMarks(plot, current().marks ?? []),
        (plot) => fadeAfter(plot, current().time?.asOf),
      ],
    },
  };
}
