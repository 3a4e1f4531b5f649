// A basket's covariance and a book's range on the Treasury curve, and what the filter recovers from simulated ones.
import { dot } from '@driftline/numerics';
import { percent, type Table } from '../report.ts';
import { covers, mean, quantile, seeds, summarise } from '../summary.ts';
import { BOOKS, exceptionRate, randomBook } from './books.ts';
import { combinedEwma, gainOver, ourForecasts, riskMetrics, scoresByYear } from './likelihood.ts';
import {
  factorsSimulated,
  fitSimulated,
  type HullWhiteCurve,
  LOADINGS,
  type Quotes,
  quotesSimulated,
  SHARES,
  SIGMA,
} from './simulated.ts';
import { ALL_TENORS, treasuryCurve } from './treasuries.ts';

/** Tenors, the first year scored, and the first that is not. The two years before the first warm up. */
const CURVES: [string, number, number?][] = [
  [ALL_TENORS, 2004],
  ['3m 6m 1y 2y 3y 5y 7y 10y 20y', 2004],
  ['2y 3y 5y 7y 10y 20y 30y', 2004],
  ['30y 3m 5y 1y 10y', 2004],
  ['3m 6m 1y 2y 3y 5y 7y 10y 30y', 1984, 2004],
  ['1y 3y 5y 10y 20y', 1964, 1982],
];

/** The cell, marked and with the run failed if its target is missed. */
function judged(cell: string, isMet: boolean): string {
  if (isMet) return cell;
  process.exitCode = 1;
  return `${cell}, missed`;
}

export async function covarianceStudy(): Promise<Table> {
  const table: Table = [['tenors', 'years', 'log-likelihood', 'RiskMetrics 0.94', '0.97', 'cvxcovariance']];
  for (const [labels, from, to] of CURVES) {
    const curve = await treasuryCurve(labels, from - 2, to);
    const ours = scoresByYear(curve, ourForecasts(curve), from);
    const peers = [riskMetrics(curve, 0.94), riskMetrics(curve, 0.97), combinedEwma(curve)].map((peer) => {
      if (!peer) return 'not installed';
      const { gain, won } = gainOver(ours, scoresByYear(curve, peer, from));
      return judged(`${gain.toFixed(3)}, ${won} of ${ours.length}`, gain > 0 && 3 * won >= 2 * ours.length);
    });
    table.push([labels, `${from}–${from + ours.length - 1}`, mean(ours.flat()).toFixed(2), ...peers]);
  }
  return table;
}

export async function booksStudy(): Promise<Table> {
  const curve = await treasuryCurve(ALL_TENORS, 2001);
  const rows = Object.keys(BOOKS).map((kind, at) => {
    const books = seeds(10).map((seed) => randomBook(kind, 10 * at + seed, curve.tenors.length));
    const rates = books.map((weights) => 100 * exceptionRate(curve, weights, 2004));
    const [least, most] = [Math.min(...rates), Math.max(...rates)];
    const range = judged(`${least.toFixed(2)}–${most.toFixed(2)}%`, least >= 1.5 && most <= 2.7);
    return [kind, books.length, `${mean(rates).toFixed(2)}%`, range];
  });
  return [['book', 'books', 'days outside the range', 'least–most'], ...rows];
}

const HULL_WHITE: Record<string, HullWhiteCurve> = {
  'rounded to 1 bp': { a: 0.1, days: 1500, tick: 1 },
  'rounded, one year': { a: 0.1, days: 250, tick: 1 },
  'rounded, slow reversion': { a: 0.01, days: 1500, tick: 1 },
  'rounded, fast reversion': { a: 0.3, days: 1500, tick: 1 },
  'quote errors of 1 bp': { a: 0.05, days: 1500, noise: 1 },
  '10% of variance each tenor’s own': { a: 0.05, days: 1500, own: 0.1 },
  'the same, fat tails and rounding': { a: 0.05, days: 1500, own: 0.1, tick: 1, fatTails: true },
  'rounded, three months': { a: 0.1, days: 63, tick: 1 },
};

export function hullWhiteStudy(): Table {
  const covered = (share: number): string => judged(percent(share), share >= 0.92 && share <= 0.98);
  const rows = Object.entries(HULL_WHITE).map(([name, curve], row) => {
    const fits = seeds(500).map((seed) => fitSimulated(1000 * row + seed, curve));
    const { mean: a, sd } = summarise(fits.flatMap((fit) => fit?.a.value ?? []));
    return [
      name,
      curve.a,
      `${a.toFixed(4)} ± ${sd.toFixed(4)}`,
      covered(mean(fits.map((fit) => covers(fit?.a, curve.a)))),
      mean(fits.flatMap((fit) => fit?.sigma.value ?? [])).toFixed(1),
      covered(mean(fits.map((fit) => covers(fit?.sigma, SIGMA)))),
    ];
  });
  return [['yields', 'true a', 'a', 'covered', `σ (true ${SIGMA})`, 'covered'], ...rows];
}

export function factorsStudy(): Table {
  const forecasts = seeds(100).map((seed) => factorsSimulated(seed, 1000));
  const rows = ['level', 'slope', 'curvature'].map((name, order) => {
    const found = forecasts.map(({ factors }) => factors[order]);
    const share = summarise(found.map(({ share }) => share));
    const least = Math.min(...found.map(({ loadings }) => dot(loadings, LOADINGS[order])));
    return [
      name,
      percent(SHARES[order]),
      `${percent(share.mean)} ± ${percent(share.sd)}`,
      judged(least.toFixed(3), least > 0.95),
    ];
  });
  return [['factor', 'true share', 'share', 'least cosine with the true loadings'], ...rows];
}

const QUOTES: Quotes[] = [
  { steps: 20_000, waits: [1, 1], bounce: 0 },
  { steps: 20_000, waits: [1, 1], bounce: 3 },
  { steps: 20_000, waits: [1, 5], bounce: 1 },
  { steps: 20_000, waits: [3, 5], bounce: 2 },
  { steps: 5000, waits: [2, 3], bounce: 1 },
  { steps: 100_000, waits: [5, 20], bounce: 3 },
];

export function quotesStudy(): Table {
  const rows = QUOTES.map((quotes) => {
    const forecasts = seeds(100).map((seed) => quotesSimulated(seed, quotes));
    const correlations = forecasts.map(({ correlation }) => correlation[0][1]);
    const { mean: centre, sd } = summarise(correlations);
    return [
      quotes.steps,
      quotes.waits.join(' and '),
      quotes.bounce,
      judged(`${centre.toFixed(3)} ± ${sd.toFixed(3)}`, Math.abs(centre - 0.9) < 0.05),
      percent(mean(correlations.map((correlation) => Math.abs(correlation - 0.9) <= 0.05))),
      quantile(
        forecasts.flatMap(({ vol }) => vol),
        0.5,
      ).toFixed(3),
    ];
  });
  return [['steps', 'steps between ticks', 'bounce', 'correlation', 'within 0.05', 'median vol'], ...rows];
}
