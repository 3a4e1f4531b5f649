import { formatNumber, type Table } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = ({ forecast }, { vol, move }) => {
  const headlines = [{ label: 'vol now', field: 'forecast.vol', value: forecast?.vol ?? null, measure: vol }];
  if (!forecast) return { headlines };
  const shown = [0.01, 0.05, 0.5, 0.95, 0.99];
  const table: Table = {
    title: `What may come${move.unit && `, in ${move.unit}`}`,
    caption: 'Quantiles of the change from the latest rate, between its means in the worst 2.5% either way',
    headings: ['steps', 'shortfall ↓', ...shown.map((probability) => `${100 * probability}%`), 'shortfall ↑'],
    rows: forecast.horizons.map(({ steps, moves, shortfall: [{ down, up }] }) => [
      String(steps),
      ...[down, ...shown.map((probability) => moves[forecast.probabilities.indexOf(probability)]), up].map(
        (value) => formatNumber(value, move, up),
      ),
    ]),
  };
  return { headlines, tables: [table] };
};
