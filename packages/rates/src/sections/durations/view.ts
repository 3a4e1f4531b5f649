import { type Chart, formatAmount, formatCount, SHARE, stepName } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = ({ durations }, { move, stepsPerYear }) => {
  if (!durations) return {};
  const { median, spells, censored, age, medianRemaining, survival } = durations;
  const threshold = formatAmount(durations.threshold, move);
  const measure = { factor: 1, unit: `${stepName(stepsPerYear)}s`, decimals: 0 };
  const [values, low, high] = (['value', 'low', 'high'] as const).map((part) =>
    survival.map(({ probability }) => probability[part]),
  );
  const chart: Chart = {
    title: 'Length of quiet spells',
    caption: 'The chance that a quiet spell lasts longer, by Kaplan–Meier',
    field: 'durations',
    x: {
      ...measure,
      label: `time without a move of ${threshold}`,
      values: survival.map(({ steps }) => steps),
    },
    y: { ...SHARE, label: 'chance' },
    lines: [{ label: 'survival', values, band: [low, high] }],
    marker: { x: age, label: 'this spell' },
  };
  return {
    headlines: [
      { label: 'median spell', field: 'durations.median', value: median, measure },
      { label: 'this spell so far', field: 'durations.age', value: age, measure },
      { label: 'median still to go', field: 'durations.medianRemaining', value: medianRemaining, measure },
    ],
    text: [
      `a spell ends with a move of ${threshold}; there are ${formatCount(spells)} spells, ${formatCount(censored)} of them cut short`,
    ],
    charts: [chart],
  };
};
