import { csvLines } from '@driftline/files';
import { type Table, terminalMeasures } from '@driftline/present';
import type { Coverage, Score } from '@driftline/rates';
import { printable } from '@driftline/schema';
import {
  coverageTable,
  describeSample,
  formatSteps,
  lossTable,
  type Scored,
  trafficLightLines,
} from './backtest-view.ts';
import type { Format } from './estimate-writer.ts';
import { grid } from './summary.ts';

type Formatter = (scored: Scored, isFirst: boolean) => string;

const table: Formatter = ({ symbol, label, unit, weighting, results }, isFirst) => {
  const lines = ({ headings, rows }: Table): string[] => grid([headings, ...rows]);
  const sections = results.map((result) => {
    const { steps, total, notes } = result;
    const blocks = [
      total ? lines(coverageTable(steps, total)) : [],
      trafficLightLines(result),
      total ? lines(lossTable(steps, total, terminalMeasures({ unit, weighting }).move)) : [],
      notes.map(({ message }) => message),
    ].filter((block) => block.length);
    const body = blocks.map((block) => block.map((line) => `  ${line}\n`).join('')).join('\n');
    return `${printable(symbol)}  ${formatSteps(steps)}: ${describeSample(result)}\n${total ? '\n' : ''}${body}`;
  });
  return (isFirst ? '' : '\n') + (label ? `${printable(`${symbol}  ${label}`)}\n` : '') + sections.join('\n');
};

const ndjson: Formatter = ({ symbol, unit, results }) =>
  results.map((result) => `${JSON.stringify({ symbol, unit, ...result })}\n`).join('');

type Column = [name: string, cell: (score: Score, coverage: Coverage) => unknown];

const COLUMNS: Column[] = [
  ...(['from', 'to', 'outcomes'] as const).map((name): Column => [name, (score) => score[name]]),
  ...(['probability', 'exceptions', 'expected', 'zone'] as const).map((name): Column => [
    name,
    (_, coverage) => coverage[name],
  ]),
  ...(['kupiec', 'independence', 'conditionalCoverage'] as const).flatMap((test) =>
    (['statistic', 'p'] as const).map((part): Column => [
      `${test}.${part}`,
      (_, coverage) => coverage[test]?.[part],
    ]),
  ),
  ...(['loss', 'tailLoss'] as const).flatMap((loss) =>
    (['forecast', 'ewma', 'historical'] as const).map((name): Column => [
      `${loss}.${name}`,
      (score) => score[loss][name],
    ]),
  ),
];
const HEADER = ['symbol', 'unit', 'steps', 'year', ...COLUMNS.map(([name]) => name), 'notes'];

/** A row for each horizon, period and quantile. A horizon with nothing to score has one row, for its notes. */
const csv: Formatter = ({ symbol, unit, results }, isFirst) => {
  const rows = results.flatMap(({ steps, total, years, notes }) => {
    const codes = notes.map(({ code }) => code).join(' ');
    if (!total)
      return [
        [symbol, unit, steps, 'all', ...COLUMNS.map(([name]) => (name === 'outcomes' ? 0 : null)), codes],
      ];
    return [{ year: 'all', ...total }, ...years].flatMap((score) =>
      score.coverage.map((coverage) => [
        symbol,
        unit,
        steps,
        score.year,
        ...COLUMNS.map(([, cell]) => cell(score, coverage)),
        codes,
      ]),
    );
  });
  return csvLines(isFirst ? [HEADER, ...rows] : rows);
};

/** Gives one symbol's text. */
export function backtestFormatter(format: Format): Formatter {
  return { table, ndjson, csv }[format];
}
