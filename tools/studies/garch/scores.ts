import { type Forecast, isException, quantileLoss } from '@driftline/rates';
import { mean } from '../summary.ts';
import { type Day, runFilter } from './forecasts.ts';
import { hasMove, type Series } from './series.ts';

/** A day on which the filter gave a forecast. */
export type ScoredDay = Day & { forecast: Forecast };

/** A year with fewer scored days, at either end of a series, is left out of the yearly ratios. */
const LEAST_DAYS = 60;

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function geometricMean(values: number[]): number {
  return Math.exp(mean(values.map(Math.log)));
}

export function share<Item>(items: Item[], holds: (item: Item) => boolean): number {
  return items.filter(holds).length / items.length;
}

export function byYear(days: ScoredDay[]): ScoredDay[][] {
  const years = new Map<number, ScoredDay[]>(days.map(({ year }) => [year, []]));
  for (const day of days) years.get(day.year)?.push(day);
  return [...years.values()].filter((year) => year.length >= LEAST_DAYS);
}

export function changeOver(steps: number, { moves }: Day): number {
  return sum(moves.slice(0, steps));
}

/** The mean loss of some quantiles of the change over `steps`. */
export function lossOf(
  days: ScoredDay[],
  quantilesOf: (day: ScoredDay) => number[],
  { loss = quantileLoss, steps = 1 } = {},
): number {
  return mean(days.map((day) => loss(quantilesOf(day), changeOver(steps, day))));
}

/** Whether a change lies outside the outermost quantiles: the 1–99% range. */
export function leaves(quantiles: number[], change: number): boolean {
  return (
    isException(0.01, quantiles[0], change) || isException(0.99, quantiles[quantiles.length - 1], change)
  );
}

/** The forecast vol and the EWMA's against the next 21 moves' realised vol: ratios of three losses, and the band's coverage. */
export function volScores(
  days: ScoredDay[],
  stepsPerYear: number,
): Record<'squared' | 'log' | 'qlike' | 'held', number> {
  const cases = days
    .filter(({ moves }) => moves.length === 21)
    .map(({ moves, forecast, ewma }) => ({
      realised: Math.sqrt(stepsPerYear * mean(moves.map((move) => move * move))),
      vol: forecast.vol,
      ewma: ewma.sd * Math.sqrt(stepsPerYear),
    }));
  // The two losses that take a log are undefined for a month without a move.
  const moving = cases.filter(({ realised }) => realised > 0);
  const ratio = (among: typeof cases, loss: (realised: number, vol: number) => number): number =>
    sum(among.map(({ realised, vol }) => loss(realised, vol.value))) /
    sum(among.map(({ realised, ewma }) => loss(realised, ewma)));
  return {
    squared: ratio(cases, (realised, vol) => (realised - vol) ** 2),
    log: ratio(moving, (realised, vol) => Math.log(realised / vol) ** 2),
    qlike: ratio(moving, (realised, vol) => (realised / vol) ** 2 - 2 * Math.log(realised / vol) - 1),
    held: share(
      cases,
      ({ realised, vol }) => realised >= (vol.low ?? 0) && realised <= (vol.high ?? Infinity),
    ),
  };
}

/** How often the next move leaves the 1–99% range of a filter that has seen 250 to 299 fixings. One starts every 50. */
export function youngExceptions(series: Series): number {
  const { rates } = series;
  const left: boolean[] = [];
  for (let from = 0; from + 300 < rates.length; from += 50) {
    const visit = (index: number, read: () => Forecast | null): void => {
      const forecast = index >= from + 249 && hasMove(series, index + 1) ? read() : null;
      if (forecast) left.push(leaves(forecast.horizons[0].moves, rates[index + 1] - rates[index]));
    };
    runFilter(series, visit, { from, to: from + 299 });
  }
  return share(left, Boolean);
}
