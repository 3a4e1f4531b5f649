import { type Chart, formatAmount, formatCount, formatFigure, PLAIN, SHARE } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

const STEPS = { factor: 1, unit: 'steps', decimals: 0 };

export const view: View<typeof fields> = ({ durations }, { move }) => {
  if (!durations) return {};
  const { median, spells, age, medianRemaining, survival } = durations;
  const threshold = formatAmount(durations.threshold, move);
  const [values, low, high] = (['value', 'low', 'high'] as const).map((part) =>
    survival.map(({ probability }) => probability[part]),
  );
  const steps = survival.map((point) => point.steps);
  const chart: Chart = {
    title: 'Time to the next move',
    caption: 'The chance that a quiet spell lasts longer, by Kaplan–Meier',
    field: 'durations',
    x: { ...PLAIN, label: `steps without a move of ${threshold}`, values: steps },
    y: { ...SHARE, label: 'chance' },
    lines: [{ label: 'survival', values, band: [low, high] }],
    marker: { x: age, label: 'this spell' },
  };
  const text = [
    `a move of ${threshold} takes a median of ${formatFigure(median, STEPS)}, over ${formatCount(spells)} spells`,
    `this spell is ${formatCount(age)} steps old, with ${formatFigure(medianRemaining, STEPS)} to go`,
  ];
  return { text, charts: [chart] };
};
