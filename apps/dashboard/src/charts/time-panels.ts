// Each window's figures, against the time at which the window ends.
import type { Series } from '../data/page-data.ts';
import type { Interval } from '../data/point.ts';
import { type Measure, measuresOf, scaled } from '../view/format.ts';
import { whyAbsent } from '../view/notes.ts';
import type { Drawing, Line, Panel } from './panel.ts';

/** Lines through the history of `series`, or why `field` has none. */
export function throughTime(
  { estimate, points }: Series,
  field: string,
  drawing: Omit<Drawing, 'x' | 'xLabel'>,
): Drawing | string | undefined {
  if (points.length < 2) return undefined;
  if (!drawing.lines[0]?.values.some((value) => value !== null)) return whyAbsent(estimate, field);
  return { x: points.map(({ time }) => time), xLabel: 'time', ...drawing };
}

function banded(label: string, intervals: (Interval | null)[], measure: Measure): Line {
  const [values, low, high] = [0, 1, 2].map((part) =>
    scaled(
      intervals.map((each) => each?.[part]),
      measure,
    ),
  );
  return { label, colour: 'blue', values, band: [low, high] };
}

export const volPanel: Panel = {
  title: 'Vol through time',
  caption: 'Over each window, and at its last level',
  width: 'third',
  draw(series) {
    const { points, estimate } = series;
    const { vol } = measuresOf(estimate.unit);
    const lines: Line[] = [
      banded(
        'Window',
        points.map((point) => point.vol),
        vol,
      ),
      {
        label: 'At the level',
        colour: 'green',
        style: 'thin',
        values: scaled(
          points.map((point) => point.localVol),
          vol,
        ),
      },
    ];
    return throughTime(series, 'vol', { yLabel: `Vol, ${vol.unit}`, lines });
  },
};

export const betaPanel: Panel = {
  title: 'Reversion speed β through time',
  caption: 'A band that reaches zero shows no reversion',
  width: 'third',
  draw(series) {
    const { points, truth } = series;
    const lines = [
      banded(
        'β',
        points.map((point) => point.beta),
        { factor: 1, unit: '' },
      ),
    ];
    const actual = truth?.beta;
    if (actual !== undefined)
      lines.push({ label: 'True', colour: 'orange', style: 'dashed', values: points.map(() => actual) });
    // While the first window fills, β swings a hundred times wider than it does later.
    return throughTime(series, 'drift.beta', { yLabel: 'β, per year', trim: 0.05, lines });
  },
};

const REGIMES = [
  ['Unchanged', 'muted'],
  ['Calm', 'blue'],
  ['Stressed', 'orange'],
  ['Jump', 'red'],
] as const;

export const regimePanel: Panel = {
  title: 'Regimes through time',
  caption: 'The share of each window’s steps in each regime',
  width: 'third',
  draw(series) {
    const lines = REGIMES.map(([label, colour], index): Line => {
      const shares = series.points.map(({ regimes }) => regimes?.[index]);
      return { label, colour, style: 'stacked', values: scaled(shares, { factor: 100, unit: '%' }) };
    });
    return throughTime(series, 'regimes', { yLabel: 'Share of steps, %', yRange: [0, 100], lines });
  },
};
