import { DAY, isFailure, MINUTE, seededRandom } from '@driftline/core';
import { dot } from '@driftline/numerics';
import { CovarianceFilter, type CovarianceForecast, type HullWhite } from '@driftline/rates';
import { given } from '../summary.ts';

export const TENORS = [0.25, 0.5, 1, 2, 3, 5, 7, 10, 20, 30];
/** In basis points per root year. */
export const SIGMA = 100;

export interface HullWhiteCurve {
  a: number;
  days: number;
  /** In basis points: the tick to which yields are rounded, and the standard deviation of their quotes' errors. */
  tick?: number;
  noise?: number;
  /** The share of each yield's variance that is its own. */
  own?: number;
  fatTails?: boolean;
}

/** The fit to daily zero yields that a Hull-White short rate moves. */
export function fitSimulated(seed: number, curve: HullWhiteCurve): HullWhite | undefined {
  const { a, days, tick, noise = 0, own = 0, fatTails } = curve;
  const { normal, uniform } = seededRandom(seed);
  const filter = new CovarianceFilter({ step: DAY, intraday: false, tenors: TENORS });
  const sds = TENORS.map((tenor) => (SIGMA * (1 - Math.exp(-a * tenor))) / (a * tenor * Math.sqrt(252)));
  const yields = TENORS.map(() => 400 + uniform());
  let shortRate = 0;
  for (let day = 0; day <= days; day++) {
    // One day in ten has three times the vol of the others.
    const size = fatTails ? (uniform() < 0.1 ? 3 : 1) / Math.sqrt(1.8) : 1;
    const shock = size * normal() - (a / 252) * shortRate;
    shortRate += shock;
    const rates = sds.map((sd, at) => {
      yields[at] += sd * (Math.sqrt(1 - own) * shock + Math.sqrt(own) * normal());
      const quote = yields[at] + noise * normal();
      return tick ? tick * Math.round(quote / tick) : quote;
    });
    filter.update({ time: day * DAY, rates, run: day });
  }
  const fit = filter.hullWhite({ stepsPerYear: 252 });
  return isFailure(fit) ? undefined : fit;
}

/** Orthonormal level, slope and curvature: the first three cosines over the tenors. */
export const LOADINGS = [0, 1, 2].map((order) => {
  const shape = TENORS.map(
    (_, at) => (order ? -1 : 1) * Math.cos((Math.PI * order * (at + 0.5)) / TENORS.length),
  );
  return shape.map((entry) => entry / Math.sqrt(dot(shape, shape)));
});
/** The factors' shares of the variance. The rest is each tenor's own. */
export const SHARES = [0.85, 0.11, 0.03];

/** The forecast after some days of moves with those factors. */
export function factorsSimulated(seed: number, days: number): CovarianceForecast {
  const { normal } = seededRandom(seed);
  const filter = new CovarianceFilter({ step: DAY, intraday: false, tenors: TENORS });
  const own = 0.01 / (TENORS.length - SHARES.length);
  let rates = TENORS.map(() => 0);
  for (let day = 0; day <= days; day++) {
    const factors = SHARES.map((share) => Math.sqrt(share - own) * normal());
    rates = rates.map(
      (rate, at) =>
        rate +
        dot(
          factors,
          LOADINGS.map((row) => row[at]),
        ) +
        Math.sqrt(own) * normal(),
    );
    filter.update({ time: day * DAY, rates, run: day });
  }
  return forecastOf(filter);
}

export interface Quotes {
  steps: number;
  /** The mean number of steps between each member's ticks. */
  waits: [number, number];
  /** Half the spread, in standard deviations of a step's move. */
  bounce: number;
}

/** The forecast from the last quotes in each minute of two rates that have a vol of 1 a step and a correlation of 0.9. */
export function quotesSimulated(seed: number, { steps, waits, bounce }: Quotes): CovarianceForecast {
  const { normal, uniform } = seededRandom(seed);
  const filter = new CovarianceFilter({ step: MINUTE, intraday: true, tenors: [null, null] });
  const [levels, rates] = [
    [0, 0],
    [0, 0],
  ];
  for (let step = 0; step < steps; step++) {
    const common = normal();
    for (const member of [0, 1]) {
      levels[member] += Math.sqrt(0.9) * common + Math.sqrt(0.1) * normal();
      if (uniform() * waits[member] < 1)
        rates[member] = levels[member] + (uniform() < 0.5 ? -bounce : bounce);
    }
    filter.update({ time: step * MINUTE, rates, run: step });
  }
  return forecastOf(filter);
}

function forecastOf(filter: CovarianceFilter): CovarianceForecast {
  const forecast = filter.read({ stepsPerYear: 1 });
  return given(isFailure(forecast) ? null : forecast);
}
