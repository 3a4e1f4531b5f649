import { DAY, isFailure, seededRandom } from '@driftline/core';
import { dot } from '@driftline/numerics';
import { isException, VolFilter } from '@driftline/rates';
import { mean } from '../summary.ts';
import type { Curve } from './treasuries.ts';

/** What books of each kind do to random weights on the tenors. */
export const BOOKS: Record<string, (draws: number[], uniform: () => number) => number[]> = {
  long: (draws) => draws.map(Math.abs),
  'long and short': (draws) => draws,
  'hedged: weights sum to 0': (draws) => draws.map((draw) => draw - mean(draws)),
  'spread of two tenors': (draws, uniform) => placed([-1, 1], draws.length, uniform),
  'fly of three neighbours': (draws, uniform) => placed([-1, 2, -1], draws.length, uniform),
};

function placed(legs: number[], size: number, uniform: () => number): number[] {
  const first = Math.floor(uniform() * (size - legs.length + 1));
  const stride = legs.length === 2 ? 1 + Math.floor(uniform() * (size - 1 - first)) : 1;
  return Array.from({ length: size }, (_, at) => legs[(at - first) / stride] ?? 0);
}

export function randomBook(kind: string, seed: number, size: number): number[] {
  const { normal, uniform } = seededRandom(seed);
  return BOOKS[kind](Array.from({ length: size }, normal), uniform);
}

/** The share of days, from the start of a year on, on which a book left the 1–99% range of its one-day forecast. */
export function exceptionRate({ times, rates }: Curve, weights: number[], from: number): number {
  const filter = new VolFilter({ step: DAY, intraday: false, horizons: [1], probabilities: [0.01, 0.99] });
  const values = rates.map((row) => dot(row, weights));
  const left: boolean[] = [];
  for (let day = 0; day < times.length - 1; day++) {
    filter.update({ time: times[day], rate: values[day], run: day });
    if (times[day + 1] < Date.UTC(from)) continue;
    const range = filter.quantiles(1);
    const move = values[day + 1] - values[day];
    left.push(isFailure(range) || isException(0.01, range[0], move) || isException(0.99, range[1], move));
  }
  return mean(left);
}
