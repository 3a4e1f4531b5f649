// How a symbol's backtest reads to a person, in the terminal and in the report.
import {
  type Cell,
  formatCount,
  formatMoment,
  formatNumber,
  type Measure,
  NONE,
  PLAIN,
  type Quoting,
  type Table,
} from '@driftline/present';
import type { BacktestResult, ByForecaster, RatioTest, Score } from '@driftline/rates';

/** One symbol's results, by horizon. */
export interface Scored extends Quoting {
  symbol: string;
  /** The file's description of it. */
  label?: string;
  results: BacktestResult[];
}

const SIGNIFICANCE = 0.05;

export const formatSteps = (steps: number): string => `${steps} step${steps === 1 ? '' : 's'}`;

export const formatTail = (probability: number): string =>
  `${probability < 0.5 ? 'below' : 'above'} ${100 * probability}%`;

/** What was scored, in a few words. */
export function describeSample({ steps, total }: BacktestResult): string {
  if (!total) return 'nothing to score';
  const { outcomes, from, to } = total;
  const kind = `${steps > 1 ? 'non-overlapping ' : ''}outcome${outcomes === 1 ? '' : 's'}`;
  return `${formatCount(outcomes)} ${kind}, ${formatMoment(from)} to ${formatMoment(to)}`;
}

function pValue(test: RatioTest | null): Cell {
  if (!test) return NONE;
  return { text: test.p < 0.001 ? '<0.001' : test.p.toFixed(3), warning: test.p < SIGNIFICANCE };
}

export function coverageTable(steps: number, { coverage }: Score): Table {
  return {
    title: `Exceptions, ${formatSteps(steps)}`,
    caption:
      'A small p rejects: that the count is right (Kupiec), that exceptions do not cluster, or both at once (Christoffersen)',
    headings: ['', 'exceptions', 'expected', 'Kupiec p', 'independence p', 'both p'],
    rows: coverage.map(({ probability, exceptions, expected, kupiec, independence, conditionalCoverage }) => [
      formatTail(probability),
      formatCount(exceptions),
      expected.toFixed(1),
      ...[kupiec, independence, conditionalCoverage].map(pValue),
    ]),
  };
}

export function lossTable(steps: number, { loss, tailLoss }: Score, move: Measure): Table {
  const cells = ({ forecast, ewma, historical }: ByForecaster<number>): string[] => [
    ...[forecast, ewma, historical].map((value) => formatNumber(value, move)),
    ...[ewma, historical].map((peer) =>
      formatNumber(peer > 0 ? forecast / peer : null, { ...PLAIN, decimals: 3 }),
    ),
  ];
  return {
    title: `Quantile loss, ${formatSteps(steps)}`,
    caption:
      'Lower is better, so a ratio under 1 is a win for the forecast. The tails are 1%, 2.5%, 97.5% and 99%',
    headings: [
      move.unit ? `loss, ${move.unit}` : 'loss',
      'forecast',
      'EWMA',
      'historical',
      '÷ EWMA',
      '÷ historical',
    ],
    rows: [
      ['all quantiles', ...cells(loss)],
      ['tails', ...cells(tailLoss)],
    ],
  };
}

/** For each tail, how many years are green, and which are not, with their exceptions. */
export function trafficLightLines({ years }: BacktestResult): string[] {
  const lines = (years[0]?.coverage ?? []).flatMap(({ probability }, place) => {
    const within = (zone: string): string[] =>
      years.flatMap(({ year, coverage }) =>
        coverage[place].zone === zone ? `${year} (${coverage[place].exceptions})` : [],
      );
    const others = ['amber', 'red'].flatMap((zone) =>
      within(zone).length ? `${zone} in ${within(zone).join(', ')}` : [],
    );
    const green = `green in ${within('green').length} of ${years.length} year${years.length === 1 ? '' : 's'}`;
    return `${formatTail(probability)}: ${[green, ...others].join('; ')}`;
  });
  const isCoarse = years.some(({ coverage }) =>
    coverage.some(({ exceptions, zone }) => exceptions === 1 && zone !== 'green'),
  );
  return isCoarse
    ? [...lines, 'A year with few outcomes leaves green at its first exception, often by chance.']
    : lines;
}
