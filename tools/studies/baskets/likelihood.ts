import { DAY, isFailure } from '@driftline/core';
import { CovarianceFilter } from '@driftline/rates';
import { runPython, versionOf } from '../python-peer.ts';
import { mean } from '../summary.ts';
import { type Curve, movesOf } from './treasuries.ts';

/** For each move of a curve, the covariance that was forecast from those before it, if any was. */
export type Forecasts = (number[][] | null)[];

/** The matrix as a reader of estimates would build it: from vols per root year, and correlations. */
export function ourForecasts({ tenors, times, rates }: Curve): Forecasts {
  const filter = new CovarianceFilter({ step: DAY, intraday: false, tenors });
  return times.slice(0, -1).map((time, run) => {
    filter.update({ time, rates: rates[run], run });
    const forecast = filter.read({ stepsPerYear: 252 });
    if (isFailure(forecast)) return null;
    const { vol, correlation } = forecast;
    return correlation.map((row, i) => row.map((entry, j) => (entry * vol[i] * vol[j]) / 252));
  });
}

export function riskMetrics(curve: Curve, decay: number): Forecasts {
  let sums = curve.tenors.map(() => curve.tenors.map(() => 0));
  return movesOf(curve).map((move) => {
    const before = sums;
    sums = sums.map((row, i) => row.map((sum, j) => decay * sum + (1 - decay) * move[i] * move[j]));
    return before;
  });
}

/** Null if cvxcovariance is not installed. */
export function combinedEwma(curve: Curve): Forecasts | null {
  const version = versionOf('cvxcovariance');
  return version
    ? (runPython(new URL('combined-ewma.py', import.meta.url), version, movesOf(curve)) as Forecasts)
    : null;
}

/** The Gaussian log density, by eliminating one variable at a time. NaN unless the matrix is positive definite. */
export function logDensity([first, ...rows]: number[][], [move, ...rest]: number[]): number {
  const [variance, ...cross] = first;
  const own = -(Math.log(2 * Math.PI * variance) + (move * move) / variance) / 2;
  if (rest.length === 0) return own;
  const given = rows.map((row, i) => cross.map((entry, j) => row[j + 1] - (cross[i] * entry) / variance));
  return (
    own +
    logDensity(
      given,
      rest.map((other, i) => other - (cross[i] * move) / variance),
    )
  );
}

/** The log density of each move from the start of a year on, by calendar year. */
export function scoresByYear(curve: Curve, forecasts: Forecasts, from: number): number[][] {
  const years: number[][] = [];
  movesOf(curve).forEach((move, day) => {
    const year = new Date(curve.times[day + 1]).getUTCFullYear();
    const forecast = forecasts[day];
    if (year >= from) (years[year - from] ??= []).push(forecast ? logDensity(forecast, move) : NaN);
  });
  return years;
}

/** Our gain in log-likelihood a day, and the years in which there is one. */
export function gainOver(ours: number[][], theirs: number[][]): { gain: number; won: number } {
  return {
    gain: mean(ours.flat()) - mean(theirs.flat()),
    won: ours.filter((year, at) => mean(year) > mean(theirs[at])).length,
  };
}
