// Each window's figures, against the time at which the window ends.
import { type Line, measuresOf, PLAIN, SHARE } from '@driftline/present';
import { isComputed } from '@driftline/rates/record';
import type { Series } from '../data/page-data.ts';
import type { Interval } from '../data/point.ts';
import { heatMap } from './heat-map.ts';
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

export function timePanels({ estimate, points }: Series): Panel[] {
  if (points.length < 2) return [];
  const measures = measuresOf(estimate.unit);
  const [vols, betas] = (['vol', 'beta'] as const).map((name) => points.map((point) => point[name]));
  const local: Line = { label: 'at the level', style: 'thin', values: points.map((point) => point.localVol) };
  const panels: Omit<Panel, 'x'>[] = [
    heatMap(points, measures),
    {
      title: 'Vol through time',
      caption: 'Over each window, and at its last level',
      field: 'vol',
      y: { ...measures.vol, label: 'vol' },
      lines: [banded('window', vols), ...(isComputed(estimate, 'current') ? [local] : [])],
    },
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
  return panels.flatMap((panel) =>
    isComputed(estimate, panel.field) ? { width: 'third', x, ...panel } : [],
  );
}
