import type { Chart, Headline, Medium, Table } from '@driftline/present';
import { fanOf, formatNumber, formatProbability, formatSteps, stepName } from '@driftline/present';
import type * as z from 'zod';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

type Forecast = NonNullable<z.infer<typeof fields.forecast>>;

const IN_TABLE = [0.01, 0.05, 0.5, 0.95, 0.99];
const IN_FAN = [0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99];

/** The 1% and 99% quantiles of the change over the shortest horizon. */
export function nearestRange({ horizons, probabilities }: Forecast): {
  steps: number;
  low: number;
  high: number;
} {
  const { steps, moves } = horizons.reduce((a, b) => (b.steps < a.steps ? b : a));
  const [low, high] = [0.01, 0.99].map((probability) => moves[probabilities.indexOf(probability)]);
  return { steps, low, high };
}

function rangeHeadline(forecast: Forecast, { move, stepsPerYear }: Medium): Headline {
  const { steps, low, high } = nearestRange(forecast);
  return {
    label: `range in ${formatSteps(steps, stepsPerYear)}`,
    field: 'forecast.horizons',
    value: `${formatNumber(low, move)} to ${high > 0 ? '+' : ''}${formatNumber(high, move)}`,
    measure: move,
    remark: '1% to 99% of changes',
  };
}

function fanChart(forecast: Forecast | null | undefined, { rate, last, stepsPerYear }: Medium): Chart {
  const { probabilities = [], horizons: given = [] } = forecast ?? {};
  const horizons = given.toSorted((a, b) => a.steps - b.steps);
  const quantile = (at: number): number[] => [
    last,
    ...horizons.map(({ moves }) => last + moves[probabilities.indexOf(IN_FAN[at])]),
  ];
  const fan = fanOf(IN_FAN, quantile);
  return {
    title: 'Forecast fan',
    caption: 'Straight lines join the horizons that were forecast',
    field: 'forecast',
    x: {
      factor: 1,
      unit: `${stepName(stepsPerYear)}s`,
      decimals: 0,
      label: 'ahead',
      values: [0, ...horizons.map(({ steps }) => steps)],
    },
    y: { ...rate, label: 'rate' },
    lines: forecast ? [{ ...fan, style: 'dots' }] : [],
    extent: fan.fan?.[0].ends.flat(),
  };
}

function quantileTable({ horizons, probabilities }: Forecast, { name, move, stepsPerYear }: Medium): Table {
  const tail = name === 'page' ? 'ES' : 'shortfall'; // a phone is narrower than a terminal
  return {
    title: `Changes that may come${move.unit && `, in ${move.unit}`}`,
    caption:
      'Quantiles of the change from the latest rate. The expected shortfall (ES) is its mean in the worst 2.5% either way.',
    headings: [
      name === 'page' ? 'within' : 'steps',
      `${tail} ↓`,
      ...IN_TABLE.map(formatProbability),
      `${tail} ↑`,
    ],
    rows: horizons.map(({ steps, moves, shortfall: [{ down, up }] }) => [
      name === 'page' ? formatSteps(steps, stepsPerYear) : String(steps),
      ...[down, ...IN_TABLE.map((probability) => moves[probabilities.indexOf(probability)]), up].map(
        (value) => formatNumber(value, move, up),
      ),
    ]),
  };
}

export const view: View<typeof fields> = ({ forecast }, medium) => ({
  headlines: [
    { label: 'vol now', field: 'forecast.vol', value: forecast?.vol ?? null, measure: medium.vol },
    // The terminal has the table right below.
    ...(forecast && medium.name === 'page' ? [rangeHeadline(forecast, medium)] : []),
  ],
  charts: forecast === undefined ? [] : [fanChart(forecast, medium)],
  tables: forecast ? [quantileTable(forecast, medium)] : [],
});
