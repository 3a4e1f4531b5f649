import { DEFAULT_PROBABILITIES, isException, tailLoss } from '@driftline/rates';
import { mean } from '../summary.ts';
import { type Day, forecastDays, WARM_UP } from './forecasts.ts';
import { archVersion, garchQuantiles } from './garch-peer.ts';
import {
  byYear,
  changeOver,
  geometricMean,
  leaves,
  lossOf,
  type ScoredDay,
  share,
  sum,
  volScores,
  youngExceptions,
} from './scores.ts';
import { fomcDecisions, marketSeries, type Series } from './series.ts';

/** GARCH's fit has broken down in a year when its loss is this many times the EWMA's, which then stands in. */
const BREAKDOWN = 1.25;

/** One series' figures, by column. */
type Figures = Record<string, number>;

const ratio = (value: number): string => value.toFixed(3);
const percent = (value: number): string => `${(100 * value).toFixed(2)}%`;
const count = String;

/** Each column's heading, its format, and how the last row combines the series. */
const COLUMNS: [string, (value: number) => string, (values: number[]) => number][] = [
  ['years', count, sum],
  ['years won', count, sum],
  ['GARCH broke', count, sum],
  ['loss / GARCH', ratio, geometricMean],
  ['tail loss / GARCH', ratio, geometricMean],
  ['loss / EWMA', ratio, geometricMean],
  ['loss / historical', ratio, geometricMean],
  ['no forecast', count, sum],
  ['below 1%', percent, mean],
  ['above 99%', percent, mean],
  ['outside, 250 seen', percent, mean],
  ['outside, 10 steps', percent, mean],
  ['10-step loss / EWMA', ratio, geometricMean],
  ['vol: squared error / EWMA', ratio, geometricMean],
  ['vol: log error / EWMA', ratio, geometricMean],
  ['vol: QLIKE / EWMA', ratio, geometricMean],
  ['vol: band held', percent, mean],
  ['loss with FOMC / without', ratio, geometricMean],
];

/**
 * Scores the forecast on every long daily market series, against GARCH, the EWMA and historical simulation. Gives a
 * header row, a row for each series and one for all of them. docs/evidence/forecast.md explains the columns.
 */
export async function garchStudy(): Promise<string[][]> {
  const version = archVersion();
  if (!version)
    console.warn('SKIPPED: the GARCH peer, because the Python that PYTHON names has no `arch` package');
  const series = await marketSeries();
  const figures = series.map((each) => figuresOf(each, version));
  const columns = COLUMNS.filter(([name]) => figures.some((row) => name in row));
  return [
    ['series', ...columns.map(([name]) => name)],
    ...figures.map((row, index) => [
      series[index].name,
      ...columns.map(([name, format]) => (name in row ? format(row[name]) : '')),
    ]),
    [
      'all',
      ...columns.map(([name, format, combine]) => format(combine(figures.flatMap((row) => row[name] ?? [])))),
    ],
  ];
}

const ours = ({ forecast }: ScoredDay): number[] => forecast.horizons[0].moves;
const oursAtTen = ({ forecast }: ScoredDay): number[] => forecast.horizons[1].moves;
const ewmas = ({ ewma }: ScoredDay): number[] => ewma.quantiles;
const isScored = (day: Day): day is ScoredDay => day.forecast !== null;

function figuresOf(series: Series, version: string | null): Figures {
  const everyDay = forecastDays(series);
  const days = everyDay.filter(isScored);
  const years = byYear(days);
  const tens = days.filter(({ moves }) => moves.length >= 10);
  const vol = volScores(days, series.stepsPerYear);
  const against = (peer: (day: ScoredDay) => number[]): number =>
    geometricMean(years.map((year) => lossOf(year, ours) / lossOf(year, peer)));
  return {
    years: years.length,
    ...(version ? againstGarch(series, years, version) : {}),
    'loss / EWMA': against(ewmas),
    'loss / historical': against(({ historical }) => historical),
    'no forecast': everyDay.length - days.length,
    'below 1%': share(days, (day) => isException(0.01, Math.min(...ours(day)), day.moves[0])),
    'above 99%': share(days, (day) => isException(0.99, Math.max(...ours(day)), day.moves[0])),
    'outside, 250 seen': youngExceptions(series),
    'outside, 10 steps': share(tens, (day) => leaves(oursAtTen(day), changeOver(10, day))),
    '10-step loss / EWMA': geometricMean(
      byYear(tens).map(
        (year) =>
          lossOf(year, oursAtTen, { steps: 10 }) / lossOf(year, ({ ewma }) => ewma.tenSteps, { steps: 10 }),
      ),
    ),
    'vol: squared error / EWMA': vol.squared,
    'vol: log error / EWMA': vol.log,
    'vol: QLIKE / EWMA': vol.qlike,
    'vol: band held': vol.held,
    ...(series.name.startsWith('Fed funds')
      ? { 'loss with FOMC / without': gainFromDecisions(series, days) }
      : {}),
  };
}

function againstGarch(series: Series, years: ScoredDay[][], version: string): Figures {
  const fitted = garchQuantiles(series, { window: WARM_UP, probabilities: DEFAULT_PROBABILITIES, version });
  const garch = (day: ScoredDay): number[] => fitted[day.seen] ?? ewmas(day);
  const results = years.map((year) => {
    const broke = lossOf(year, garch) > BREAKDOWN * lossOf(year, ewmas);
    const peer = broke ? ewmas : garch;
    return {
      broke,
      loss: lossOf(year, ours) / lossOf(year, peer),
      tails: lossOf(year, ours, { loss: tailLoss }) / lossOf(year, peer, { loss: tailLoss }),
    };
  });
  return {
    'years won': results.filter(({ loss, broke }) => loss < 1 && !broke).length,
    'GARCH broke': results.filter(({ broke }) => broke).length,
    'loss / GARCH': geometricMean(results.map(({ loss }) => loss)),
    'tail loss / GARCH': geometricMean(results.map(({ tails }) => tails)),
  };
}

/** From 2017, after two years of decisions to learn from. */
function gainFromDecisions(series: Series, without: ScoredDay[]): number {
  const recent = ({ year }: Day): boolean => year >= 2017;
  const informed = forecastDays(series, fomcDecisions()).filter(isScored);
  return lossOf(informed.filter(recent), ours) / lossOf(without.filter(recent), ours);
}
