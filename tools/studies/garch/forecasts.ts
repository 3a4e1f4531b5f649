import { DAY } from '@driftline/core';
import {
  DEFAULT_PROBABILITIES,
  Ewma,
  type Forecast,
  HistoricalSimulation,
  VolFilter,
} from '@driftline/rates';
import { hasMove, type Series } from './series.ts';

/** Moves seen before the first forecast is scored, and the length of GARCH's window. */
export const WARM_UP = 1440;

/** Everyone's forecasts at one day's close, and the moves that followed. */
export interface Day {
  /** The year of the next fixing. */
  year: number;
  /** How many moves came before. */
  seen: number;
  /** Up to 21 moves, fewer before a gap or the end, and at least one. */
  moves: number[];
  /** Null where the filter gave none. */
  forecast: Forecast | null;
  ewma: { sd: number; quantiles: number[]; tenSteps: number[] };
  historical: number[];
}

/** Feeds fixings to a new filter in order, and calls `visit` after each with a way to read it. */
export function runFilter(
  series: Series,
  visit: (index: number, read: () => Forecast | null) => void,
  { from = 0, to = series.times.length, decisions = [] as number[] } = {},
): void {
  const { times, rates, stepsPerYear } = series;
  const filter = new VolFilter({ step: DAY, intraday: false });
  const eventsAt = (start: number, end: number): string[] =>
    decisions.some((time) => time > start && time <= end) ? ['fomc'] : [];
  const read = (): Forecast | null => {
    const forecast = filter.read({ stepsPerYear, eventsAt });
    return 'ok' in forecast ? null : forecast;
  };
  for (let index = from, run = 0; index < to; index++) {
    run = index > from && hasMove(series, index) ? run + 1 : 0;
    const events = eventsAt(times[index - 1] ?? times[index] - DAY, times[index]);
    filter.update({ time: times[index], rate: rates[index], run, events });
    visit(index, read);
  }
}

/** The days of a series that are scored. No forecaster sees anything after the day's close. */
export function forecastDays(series: Series, decisions: number[] = []): Day[] {
  const { times, rates } = series;
  const [ewma, historical] = [new Ewma(), new HistoricalSimulation()];
  const days: Day[] = [];
  let seen = 0;
  const visit = (index: number, read: () => Forecast | null): void => {
    if (hasMove(series, index)) {
      for (const benchmark of [ewma, historical]) benchmark.update(rates[index] - rates[index - 1]);
      seen++;
    }
    if (seen < WARM_UP || !hasMove(series, index + 1)) return;
    const moves: number[] = [];
    for (let end = index + 1; moves.length < 21 && hasMove(series, end); end++)
      moves.push(rates[end] - rates[end - 1]);
    days.push({
      year: new Date(times[index + 1]).getUTCFullYear(),
      seen,
      moves,
      forecast: read(),
      ewma: {
        sd: ewma.sd,
        quantiles: ewma.quantiles(DEFAULT_PROBABILITIES) ?? [],
        tenSteps: ewma.quantiles(DEFAULT_PROBABILITIES, 10) ?? [],
      },
      historical: historical.quantiles(DEFAULT_PROBABILITIES) ?? [],
    });
  };
  runFilter(series, visit, { decisions });
  return days;
}
