// The latest estimate against the rate's level.
import type { Series } from '../data/page-data.ts';
import { interpolate } from '../data/point.ts';
import { measuresOf, scaled } from '../view/format.ts';
import { whyAbsent } from '../view/notes.ts';
import { bandOf, type Drawing, type Line, type Panel } from './panel.ts';

function drawCurve({ estimate, truth }: Series, name: 'vol' | 'drift', label: string): Drawing | string {
  const { curve } = estimate;
  if (!curve?.[name].some((value) => value !== null)) return whyAbsent(estimate, `curve.${name}`);
  const { rate, [name]: measure } = measuresOf(estimate.unit);
  const lines: Line[] = [
    {
      label,
      colour: 'blue',
      values: scaled(curve[name], measure),
      band: bandOf(scaled(curve[`${name}Low`], measure), scaled(curve[`${name}High`], measure)),
    },
    { label: 'Density of levels', colour: 'muted', style: 'backdrop', values: curve.density },
  ];
  if (truth?.curve) {
    const { rate: levels, [name]: actual } = truth.curve;
    const values = scaled(
      curve.rate.map((level) => interpolate(levels, actual, level)),
      measure,
    );
    lines.push({ label: 'True', colour: 'orange', style: 'dashed', values });
  }
  return {
    x: curve.rate.map((level) => level * rate.factor),
    xLabel: `Rate, ${rate.unit}`,
    yLabel: `${label}, ${measure.unit}`,
    lines,
    marker: { x: estimate.level.last * rate.factor, label: 'now' },
  };
}

export const smilePanel: Panel = {
  title: 'Smile',
  caption: 'Historical normal vol at each level of the rate, in the latest window',
  width: 'half',
  draw: (series) => drawCurve(series, 'vol', 'Vol'),
};

export const driftPanel: Panel = {
  title: 'Drift',
  caption: 'The expected move at each level; a downward slope is mean reversion',
  width: 'half',
  draw: (series) => drawCurve(series, 'drift', 'Drift'),
};
