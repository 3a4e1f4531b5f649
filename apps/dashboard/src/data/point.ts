import { interpolate } from '@driftline/present';
import type { Estimate } from '@driftline/rates/record';
import type { Figure } from '@driftline/schema';

export type Interval = [value: number, low: number | null, high: number | null];

/** The little of an estimate that the charts through time need: about a tenth of its size. */
export interface Point {
  /** Epoch milliseconds. */
  time: number;
  rate: number;
  vol: Interval | null;
  /** Vol now. */
  forecastVol: number | null;
  /** Vol at the latest level. */
  localVol: number | null;
  beta: Interval | null;
  /** The share of steps on which the rate was unchanged, calm, stressed, or jumped. */
  regimes: number[] | null;
  /** Vol at evenly spaced levels. */
  smile: { from: number; to: number; vol: (number | null)[] } | null;
}

/** The most points that a symbol's history holds: about one for each pixel of a chart. */
export const MAX_POINTS = 1024;
const SMILE_LEVELS = 40;
/** More than interpolation leaves right. Every other figure is kept whole, so that it is rounded only when shown. */
const SMILE_DIGITS = 6;

function intervalOf(figure: Figure | null): Interval | null {
  return figure && [figure.value, figure.low, figure.high];
}

function smileOf(curve: Estimate['curve']): Point['smile'] {
  if (!curve || curve.rate.length < 2) return null;
  const [from, to] = [curve.rate[0], curve.rate[curve.rate.length - 1]];
  const vol = Array.from({ length: SMILE_LEVELS }, (_, index) => {
    const level = Math.min(to, from + ((to - from) * index) / (SMILE_LEVELS - 1));
    const between = interpolate(curve.rate, curve.vol, level);
    return between && Number(between.toPrecision(SMILE_DIGITS));
  });
  return { from, to, vol };
}

function sharesOf({ components, unchangedShare }: NonNullable<Estimate['regimes']>): number[] {
  const weights = ['calm', 'stressed', 'jump'].map(
    (name) => components.find((each) => each.name === name)?.weight ?? 0,
  );
  return [unchangedShare, ...weights.map((weight) => weight * (1 - unchangedShare))];
}

export function pointOf({ time, level, vol, forecast, current, drift, regimes, curve }: Estimate): Point {
  return {
    time: Date.parse(time),
    rate: level.last,
    vol: intervalOf(vol),
    forecastVol: forecast?.vol.value ?? null,
    localVol: current.vol?.value ?? null,
    beta: intervalOf(drift.beta),
    regimes: regimes && sharesOf(regimes),
    smile: smileOf(curve),
  };
}
