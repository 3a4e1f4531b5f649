import type { Cell, Table } from '@driftline/present';
import { formatAmount, formatCount, formatInterval, formatNumber, SHARE } from '@driftline/present';
import type { Figure } from '@driftline/schema';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

const OUTCOMES = {
  move: 'Δr',
  size: '|Δr|',
  rise: 'log odds of a rise',
  change: 'log odds of a change',
};
const METHODS = { 'mean-score': 'the mean-score method', 'hot-deck': 'hot-deck imputation' };

export const view: View<typeof fields> = ({ covariates }, { move }) => {
  if (!covariates) return {};
  const { outcome, method, moves, missingShare, intercept, effects } = covariates;
  const measure = outcome === 'move' || outcome === 'size' ? move : { factor: 1, unit: 'log odds' };
  const cellsOf = (figure: Figure): Cell[] => [
    formatNumber(figure.value, measure),
    formatInterval(figure, measure),
  ];
  const table: Table = {
    title: 'Effects of the covariates',
    caption:
      'A slope is for one unit of its covariate. “Complete cases” drops the moves that lack a covariate.',
    headings: ['term', measure.unit ? `effect, ${measure.unit}` : 'effect', '95% interval', 'complete cases'],
    rows: [
      ['intercept a', ...cellsOf(intercept), ''],
      ...effects.map(({ name, slope, completeCases }): Table['rows'][number] => [
        `slope on ${name}`,
        ...cellsOf(slope),
        formatNumber(completeCases, measure),
      ]),
    ],
  };
  const missing = `${formatAmount(missingShare, SHARE)} lack a covariate, and are made up for by ${METHODS[method]}`;
  return {
    equation: `${OUTCOMES[outcome]} = a + Σ slope × covariate`,
    tables: [table],
    text: [`of ${formatCount(moves)} moves, ${missingShare ? missing : 'none lacks a covariate'}`],
  };
};
