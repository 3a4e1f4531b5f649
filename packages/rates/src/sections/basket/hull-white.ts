import { type Failure, failure } from '@driftline/core';
import {
  dot,
  firstRoot,
  type Grid,
  logNormalInterval,
  normalInterval,
  plus,
  quadraticForm,
  scaled,
  sumOf,
  type Vector,
} from '@driftline/numerics';
import type { Figure } from '@driftline/schema';
import { decayedTime } from '../../models/decayed-time.ts';

/** The Hull-White model whose zero yields have the vols that were seen. */
export interface HullWhite {
  a: Figure;
  sigma: Figure;
  /** Those that were fitted, in years. */
  tenors: number[];
  /** The root mean square of the errors in their log vols. */
  misfit: number;
}

/** Vols by tenor in years, shortest first, and the covariance of the errors in their logs. */
export interface VolCurve {
  tenors: Vector;
  logVols: Vector;
  errors: Grid;
}

/** Two parameters, and one more to tell how well they fit. */
const LEAST_TENORS = 3;
/** In years. Shorter rates follow policy and the supply of bills, so a peak among them is not the curve's hump. */
const MONEY_MARKET = 1;
/** Standard errors by which a vol must lie below the highest to come before the hump. */
const BELOW_HUMP = 3;
/** The arithmetic's own error, which is all that there is when one factor moves the yields exactly. */
const LEAST_ERROR = 1e-7;

/**
 * Fits log vol(T) = log σ + log((1 − e^(−aT)) / (aT)) by least squares, from the hump on. The intervals carry the
 * vols' errors through the fit. These mostly cancel in `a`, as one factor moves every tenor.
 */
export function fitHullWhite(curve: VolCurve): HullWhite | Failure<'few-tenors' | 'no-fit'> {
  const distinct = [...new Set(curve.tenors)];
  if (distinct.length < LEAST_TENORS)
    return failure(
      'few-tenors',
      `Hull-White needs the vols of ${LEAST_TENORS} different, known tenors, and has ${distinct.length}.`,
    );
  const latestStart = distinct[distinct.length - LEAST_TENORS];
  const from = curve.tenors.indexOf(
    Math.min(humpOf(curve, Math.min(MONEY_MARKET, latestStart)), latestStart),
  );
  const [tenors, logVols] = [curve.tenors.slice(from), curve.logVols.slice(from)];
  const errors = curve.errors.slice(from).map((row) => row.slice(from));

  const logSigmas = (a: number): number[] =>
    tenors.map((tenor, at) => logVols[at] - Math.log(decayedTime(a, tenor) / tenor));
  const slopes = (a: number): number[] => tenors.map((tenor) => tenor * logSlope(a * tenor));
  const gradient = (a: number): number => -dot(centred(logSigmas(a)), slopes(a));
  const side = gradient(0) > 0 ? -1 : 1;
  const stride = (0.1 * side) / tenors[tenors.length - 1];
  const a = firstRoot((a) => side * gradient(a), { from: 0, stride, growth: 2, steps: 12, tolerance: 1e-12 });
  // Beyond this, every vol is σ / (aT) to within rounding, and only that ratio is known.
  if (a === null || a * tenors[0] > 10)
    return failure('no-fit', 'Vols fall or rise with the tenor faster than Hull-White allows.');

  const spread = centred(slopes(a));
  const onA = scaled(spread, 1 / dot(spread, spread));
  const onLogSigma = plus(
    tenors.map(() => 1 / tenors.length),
    onA,
    -meanOf(slopes(a)),
  );
  const errorOf = (weights: Vector): number =>
    Math.sqrt(Math.max(quadraticForm(errors, weights), LEAST_ERROR ** 2));
  const misses = centred(logSigmas(a));
  return {
    a: normalInterval(a, errorOf(onA)),
    sigma: logNormalInterval(meanOf(logSigmas(a)), errorOf(onLogSigma)),
    tenors,
    misfit: Math.sqrt(dot(misses, misses) / misses.length),
  };
}

/** The first tenor whose vol may be the highest of those from `shortest` on. Taking the highest would bias `a` up. */
function humpOf({ tenors, logVols, errors }: VolCurve, shortest: number): number {
  const from = tenors.findIndex((tenor) => tenor >= shortest);
  const top = logVols.indexOf(Math.max(...logVols.slice(from)), from);
  const isBelow = (at: number): boolean => {
    const variance = errors[top][top] + errors[at][at] - 2 * errors[top][at];
    return logVols[top] - logVols[at] > BELOW_HUMP * Math.sqrt(Math.max(variance, LEAST_ERROR ** 2));
  };
  let first = top;
  while (first > from && !isBelow(first - 1)) first--;
  return tenors[first];
}

/** The derivative of log((1 − e^(−x)) / x), by its series where the difference would cancel. */
function logSlope(x: number): number {
  return Math.abs(x) < 1e-4 ? x / 12 - 0.5 : 1 / Math.expm1(x) - 1 / x;
}

function meanOf(values: Vector): number {
  return sumOf(values) / values.length;
}

/** The values less their mean. */
function centred(values: Vector): number[] {
  const mean = meanOf(values);
  return values.map((value) => value - mean);
}
