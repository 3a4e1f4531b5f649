// Simulated paths whose truth is known, through the whole pipeline at its defaults.
import { percent, type Table } from '../report.ts';
import { type Case, loadCases, meetsTarget, type Row, runCase } from './harness.ts';

function targetOf(row: Row): string {
  const { summary, atLeast, atMost } = row;
  const bounds = [atLeast, atMost]
    .filter((bound) => bound !== undefined)
    .map((bound) => (summary === 'share' ? `${Math.round(100 * bound)}%` : bound));
  const relation = bounds.length === 1 ? (atLeast === undefined ? '≤ ' : '≥ ') : '';
  return `${relation}${bounds.join(' to ')}${meetsTarget(row) ? '' : ', **missed**'}`;
}

function tableOf(cases: Case[]): Table {
  const rows = cases.flatMap((study) => runCase(study));
  if (!rows.every((row) => meetsTarget(row))) process.exitCode = 1;
  return [
    ['case', 'paths', 'measure', 'textbook', 'Driftline', 'target'],
    ...rows.map((row, index) => {
      const figures = [row.textbook, row.ours].map((value) =>
        value === undefined ? '' : row.summary === 'share' ? percent(value) : value.toFixed(2),
      );
      return [
        row.name === rows[index - 1]?.name ? '' : row.name,
        row.paths,
        row.measure,
        ...figures,
        targetOf(row),
      ];
    }),
  ];
}

export const accuracyStudies = Object.fromEntries(
  [...(await loadCases())].map(([group, cases]) => [`accuracy/${group}`, (): Table => tableOf(cases)]),
);
