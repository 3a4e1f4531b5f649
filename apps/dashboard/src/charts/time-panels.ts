// Each window's figures, against the time at which the window ends.
import { type Line, measuresOf, PLAIN, SHARE } from '@driftline/present';
import { isComputed } from '@driftline/rates/record';
import type { Series } from '../data/page-data.ts';
import type { Interval, Point } from '../data/point.ts';
import { heatMap } from './heat-map.ts';
import { markOf } from './marks.ts';
import type { Panel } from './panel.ts';

const REGIMES = [
  ['unchanged', 'muted'],
  ['calm', 'blue'],
  ['stressed', 'orange'],
  ['jump', 'red'],
] as const;

function banded(label: string, intervals: (Interval | null)[]): Line {
  const [values, low, high] = [0, 1, 2].map((part) => intervals.map((each) => each?.[part] ?? null));
  return { label, values, band: [low, high] };
}

/** Those that have values: `--only` leaves some out, and estimates of earlier releases have no forecast. */
function volLines(points: Point[]): Line[] {
  const lines: Line[] = [
    {
      label: 'vol now',
      colour: 'orange',
      style: 'thin',
      values: points.map(({ forecastVol }) => forecastVol),
    },
    {
      ...banded(
        'window',
        points.map(({ vol }) => vol),
      ),
      colour: 'blue',
    },
    {
      label: 'at this level',
      colour: 'green',
      style: 'thin',
      values: points.map(({ localVol }) => localVol),
    },
  ];
  return lines.filter(({ values }) => values.some((value) => value !== null));
}

export function timePanels({ estimate, points, alerts }: Series): Panel[] {
  if (points.length < 2) return [];
  const measures = measuresOf(estimate.unit);
  const betas = points.map(({ beta }) => beta);
  const panels: Omit<Panel, 'x'>[] = [
    {
      title: 'Vol through time',
      caption: 'As forecast on each date, over its window, and at its level',
      field: isComputed(estimate, 'vol') ? 'vol' : 'forecast',
      y: { ...measures.vol, label: 'vol' },
      width: 'whole',
      lines: volLines(points),
      marks: alerts.map(markOf),
    },
    heatMap(points, measures),
    {
      title: 'Reversion speed β through time',
      caption: 'A band that reaches zero shows no reversion',
      field: 'drift.beta',
      y: { ...PLAIN, label: 'β, per year' },
      // While the first window fills, β swings a hundred times wider than it does later.
      trim: 0.05,
      lines: [banded('β', betas)],
    },
    {
      title: 'Regimes through time',
      caption: 'The share of each window’s steps in each regime',
      field: 'regimes',
      y: { ...SHARE, label: 'share of steps' },
      yRange: [0, 100],
      lines: REGIMES.map(([label, colour], index) => {
        const values = points.map(({ regimes }) => regimes?.[index] ?? null);
        return { label, colour, style: 'stacked', values };
      }),
    },
  ];
  const x = { ...PLAIN, label: 'Time', values: points.map(({ time }) => time) };
  return panels.flatMap((panel) => (isComputed(estimate, panel.field) ? { x, ...panel } : []));
}
