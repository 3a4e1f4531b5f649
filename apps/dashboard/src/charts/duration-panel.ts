import { formatNumber, measuresOf, scaled } from '../view/format.ts';
import { whyAbsent } from '../view/notes.ts';
import type { Panel } from './panel.ts';

export const durationPanel: Panel = {
  title: 'Time to the next move',
  caption: 'The chance that a quiet spell lasts longer, by Kaplan–Meier',
  width: 'half',
  draw({ estimate }) {
    const { durations } = estimate;
    if (!durations?.survival.length)
      return durations === undefined ? undefined : whyAbsent(estimate, 'durations');
    const { rate } = measuresOf(estimate.unit);
    const [values, low, high] = (['value', 'low', 'high'] as const).map((part) =>
      scaled(
        durations.survival.map(({ probability }) => probability[part]),
        { factor: 100, unit: '%' },
      ),
    );
    return {
      x: durations.survival.map(({ steps }) => steps),
      xLabel: `Steps without a move of ${formatNumber(durations.threshold * rate.factor)} ${rate.unit}`,
      yLabel: 'Chance, %',
      lines: [{ label: 'Survival', colour: 'blue', values, band: [low, high] }],
      marker: { x: durations.age, label: 'this spell' },
    };
  },
};
