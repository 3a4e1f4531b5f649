// Each window's figures, against the time at which the window ends.
import { formatCount, type Line, measuresOf, SHARE, SPEED, stepName, type Values } from '@driftline/present';
import { isComputed } from '@driftline/rates/record';
import type { Address } from '../data/address.ts';
import type { Series } from '../data/page-data.ts';
import { heatMap } from './heat-map.ts';
import { markOf } from './marks.ts';
import type { Panel } from './panel.ts';
import { extentInWords, type PointOrGap, pointsWithGaps, timeAxisOf, timingOf } from './timeline.ts';

const REGIMES = [
  ['unchanged', 'muted'],
  ['calm', 'blue'],
  ['stressed', 'orange'],
  ['jump', 'red'],
] as const;

const along = (points: PointOrGap[], of: (point: PointOrGap) => number | null | undefined): Values =>
  points.map((point) => of(point) ?? null);

function banded(label: string, points: PointOrGap[], field: 'vol' | 'beta'): Line {
  const [values, low, high] = [0, 1, 2].map((part) => along(points, (point) => point[field]?.[part]));
  return { label, colour: 'blue', values, band: [low, high] };
}

/** Those that have values: `--only` leaves some out, and estimates of earlier releases have no forecast. */
function volLines(points: PointOrGap[]): Line[] {
  const lines: Line[] = [
    {
      label: 'vol now',
      colour: 'orange',
      style: 'thin',
      values: along(points, ({ forecastVol }) => forecastVol),
    },
    banded('over the window', points, 'vol'),
    {
      label: 'at this level',
      colour: 'green',
      style: 'thin',
      values: along(points, ({ localVol }) => localVol),
    },
  ];
  return lines.filter(({ values }) => values.some((value) => value !== null));
}

export function timePanels(series: Series, address: Address): Panel[] {
  const { estimate, span, alerts } = series;
  if (span.from === span.to) return [];
  const measures = measuresOf(estimate);
  const points = pointsWithGaps(series);
  const rates = along(points, ({ rate }) => rate);
  const steps = `${stepName(estimate.window.stepsPerYear)}s`;
  const time = timingOf(series, address, span, points);
  const remark = extentInWords([series], time);
  const panels: Omit<Panel, 'x'>[] = [
    {
      title: 'Rate through time',
      caption: 'The rate at each estimate',
      field: 'level',
      width: 'wide',
      y: { ...measures.rate, label: 'rate' },
      lines: [{ label: 'rate', colour: 'blue', style: 'thin', values: rates }],
      holds: (index) => [rates[index]],
    },
    {
      title: 'Vol through time',
      caption:
        'As forecast on each date, over its window, and at its level, with the alerts that were raised',
      field: isComputed(estimate, 'vol') ? 'vol' : 'forecast',
      y: { ...measures.vol, label: 'vol' },
      lines: volLines(points),
      marks: alerts.map(markOf),
      remark: series.lacksAlerts
        ? `${remark} Only the last ${formatCount(alerts.length)} alerts are marked.`
        : remark,
    },
    heatMap(points, measures),
    {
      title: 'Reversion speed β through time',
      caption: 'A band that reaches zero shows no clear reversion',
      field: 'drift.beta',
      y: { ...SPEED, label: 'β' },
      // While the first window fills, β swings a hundred times wider than it does later.
      trim: 0.05,
      lines: [banded('β', points, 'beta')],
    },
    {
      title: 'Regimes through time',
      caption: `The share of each window’s ${steps} in each regime`,
      field: 'regimes',
      width: 'wide',
      y: { ...SHARE, label: `share of ${steps}` },
      lines: REGIMES.map(([label, colour], index) => {
        const values = along(points, ({ regimes }) => regimes?.[index]);
        return { label, colour, style: 'stacked', values };
      }),
    },
  ];
  const shared = { x: timeAxisOf(points.map((point) => point.time)), time, width: 'whole', remark } as const;
  return panels.flatMap((panel) => (isComputed(estimate, panel.field) ? { ...shared, ...panel } : []));
}
