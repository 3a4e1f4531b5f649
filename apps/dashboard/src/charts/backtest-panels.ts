// One horizon of a backtest: its outcomes against the forecast, and its exceptions and losses by year.
import {
  formatAmount,
  formatCount,
  type Line,
  type Measure,
  PLAIN,
  SHARE,
  type Values,
} from '@driftline/present';
import type uPlot from 'uplot';
import type { Address } from '../data/address.ts';
import type { BacktestedHorizon, BacktestedYear, Mark, YearTail } from '../data/backtest-data.ts';
import { withGaps } from '../data/gaps.ts';
import { visiblePart } from '../data/time-range.ts';
import { coloured, element } from '../view/dom.ts';
import { type Colour, paint } from '../view/theme.ts';
import { type Panel, withUnit } from './panel.ts';
import { ascending, quantile } from './range.ts';
import { timeAxisOf } from './timeline.ts';

const isException = ([, low, high, change]: Mark): boolean => change < low || change > high;

function keyOf(shape: string, entries: [Colour, string][]): HTMLElement {
  const parts = entries.flatMap(([colour, label]) => [
    coloured(colour, element('b', {}, shape)),
    ` ${label}\u2003`,
  ]);
  return element('span', {}, ...parts);
}

function drawDots(plot: uPlot, marks: Mark[], { factor }: Measure, radius: number, colour: string): void {
  const { ctx } = plot;
  ctx.fillStyle = colour;
  for (const [time, , , change] of marks) {
    const [x, y] = [plot.valToPos(time, 'x', true), plot.valToPos(factor * change, 'y', true)];
    ctx.beginPath();
    ctx.arc(x, y, radius * devicePixelRatio, 0, 2 * Math.PI);
    ctx.fill();
  }
}

function movesPanel({ name, marks, stride }: BacktestedHorizon, move: Measure, address: Address): Panel {
  const points = withGaps(marks.map((mark) => ({ time: mark[0], mark })));
  const markAt = points.map((point) => ('mark' in point ? point.mark : undefined));
  const [lows, highs, changes] = [1, 2, 3].map((part) => markAt.map((mark) => mark?.[part] ?? null));
  const whole = { from: points[0].time, to: points[points.length - 1].time + (points.length > 1 ? 0 : 1) };
  const gaps = new Set(points.flatMap((point) => ('gap' in point ? point.time : [])));
  // Every change is shown, but a brief flare of the range may leave the chart.
  const [low, high, change] = [lows, highs, changes].map(ascending);
  return {
    title: `Changes against the forecast range, ${name}`,
    caption: 'Each change beside the quantiles that were forecast for it',
    remark:
      stride > 1 ? `Thinned: each dot is the most extreme of ${formatCount(stride)} outcomes in a row.` : '',
    time: { whole, shown: visiblePart(address, whole), gaps },
    field: 'outcomes',
    width: 'whole',
    x: timeAxisOf(points.map(({ time }) => time)),
    y: { ...move, label: 'change' },
    extent: [quantile(low, 0.01), quantile(high, 0.99), quantile(change, 0), quantile(change, 1)],
    lines: [
      { label: '99% quantile', colour: 'blue', style: 'thin', values: highs },
      { label: '1% quantile', colour: 'blue', style: 'thin', values: lows },
    ],
    underlay: {
      draw: (plot) => drawDots(plot, marks, move, 1, paint('muted', 0.55)),
      drawOver: (plot) => drawDots(plot, marks.filter(isException), move, 2.5, paint('red')),
      key: keyOf('●', [
        ['muted', 'change'],
        ['red', 'exception'],
      ]),
      read: (index) =>
        `change: ${formatAmount(changes[index], move)}${markAt[index] && isException(markAt[index]) ? ', an exception' : ''}`,
      headings: [withUnit('change', move)],
      rows: (index) => [[(changes[index] ?? 0) * move.factor]],
    },
  };
}

/** Rises stand on the axis and falls hang from it. A year without an exception keeps a sliver of its colour. */
function drawBars(plot: uPlot, years: BacktestedYear[]): void {
  const zero = plot.valToPos(0, 'y', true);
  for (const { year, below, above } of years) {
    const [left, right] = [year - 0.4, year + 0.4].map((at) => plot.valToPos(at, 'x', true));
    for (const [{ exceptions, zone }, down] of [
      [below, 1],
      [above, -1],
    ] as const) {
      const height = Math.max(zero - plot.valToPos(exceptions, 'y', true), 3 * devicePixelRatio);
      plot.ctx.fillStyle = paint(zone, 0.85);
      plot.ctx.fillRect(
        left,
        zero + down * devicePixelRatio,
        right - left,
        down * (height - devicePixelRatio),
      );
    }
  }
}

const tailInWords = ({ exceptions, zone }: YearTail, side: string): string =>
  `${formatCount(exceptions)} ${side} (${zone})`;

function yearPanels({ name, years }: BacktestedHorizon): Panel[] {
  // An empty year at each end leaves room for the outer bars.
  const first = years[0].year - 1;
  const axis = Array.from({ length: years[years.length - 1].year + 2 - first }, (_, at) => first + at);
  const found = axis.map((at) => years.find(({ year }) => year === at));
  const along = (value: (year: BacktestedYear) => number | null): Values =>
    found.map((year) => (year ? value(year) : null));
  const against = (peer: 'ewma' | 'historical', label: string): Line => ({
    label,
    values: along(({ loss }) => (loss[peer] > 0 ? loss.forecast / loss[peer] - 1 : null)),
  });
  const most = Math.max(
    1,
    ...years.flatMap(({ expected, below, above }) => [expected, below.exceptions, above.exceptions]),
  );
  const x = { ...PLAIN, decimals: 0, label: 'year', values: axis };
  return [
    {
      title: `Exceptions by year, ${name}`,
      caption: 'In Basel’s colours. Up: above the 99% quantile. Down: below the 1%',
      field: 'years',
      x,
      y: { ...PLAIN, label: 'exceptions' },
      extent: [-most, most],
      lines: [
        {
          label: 'expected above',
          colour: 'ink',
          style: 'dashed',
          values: along(({ expected }) => expected),
        },
        {
          label: 'expected below',
          colour: 'ink',
          style: 'dashed',
          values: along(({ expected }) => -expected),
        },
      ],
      underlay: {
        draw: (plot) => drawBars(plot, years),
        key: keyOf('■', [
          ['green', 'green'],
          ['amber', 'amber'],
          ['red', 'red'],
        ]),
        read(index) {
          if (!found[index]) return '';
          const { outcomes, above, below } = found[index];
          return `Of ${formatCount(outcomes)}: ${tailInWords(above, 'above')}, ${tailInWords(below, 'below')}`;
        },
        headings: ['Outcomes', 'Exceptions above', 'Zone above', 'Exceptions below', 'Zone below'],
        rows(index) {
          if (!found[index]) return [];
          const { outcomes, above, below } = found[index];
          return [[outcomes, above.exceptions, above.zone, below.exceptions, below.zone]];
        },
      },
    },
    {
      title: `Quantile loss by year, ${name}`,
      caption: 'The forecast’s, against each benchmark’s: below zero it did better',
      field: 'loss',
      x,
      y: { ...SHARE, label: 'difference in loss' },
      lines: [against('ewma', 'against the EWMA'), against('historical', 'against historical simulation')],
    },
  ];
}

export function backtestPanels(horizon: BacktestedHorizon, move: Measure, address: Address): Panel[] {
  return horizon.years.length > 0 ? [movesPanel(horizon, move, address), ...yearPanels(horizon)] : [];
}
