import { Z95 } from '@driftline/core';
import { derivedCovariance, type GmmFit } from '@driftline/gmm';
import type { Figure } from '@driftline/schema';
import { type Coordinates, logScaleOf } from './coordinates.ts';
import type { ShortRateModel } from './model.ts';

/** An unbounded α is withheld when it lies more than about this many standard deviations from the mean level. */
const FARTHEST = 3;

/** A fit's parameters with their 95% intervals, each on the scale on which its error is nearly normal. */
export function figuresOf(
  model: ShortRateModel,
  coordinates: Coordinates,
  fit: GmmFit,
): Record<string, Figure | null> {
  const names = Object.keys(model.defaults);
  const logs = logScaleOf(model);
  const { ratios } = model;
  const smoothed = (theta: readonly number[]): number[] => {
    const params = coordinates(theta);
    const divisor = ratios?.divisor(params) ?? 1;
    const values = names.map((name) => {
      if (ratios?.names.includes(name)) return params[name] * divisor;
      return logs.includes(name) ? Math.log(params[name]) : params[name];
    });
    return [...values, divisor];
  };
  const values = smoothed(fit.params);
  const covariance = derivedCovariance(
    fit,
    smoothed,
    fit.params.map(() => 1),
  );
  const last = names.length;

  const figures: Record<string, Figure | null> = {};
  names.forEach((name, at) => {
    const [value, variance] = [values[at], Math.max(covariance[at][at], 0)];
    figures[name] = ratios?.names.includes(name)
      ? ratioFigure(value, values[last], [variance, covariance[at][last], covariance[last][last]])
      : (logs.includes(name) ? logFigure : plainFigure)(value, Math.sqrt(variance));
  });
  return figures;
}

export function plainFigure(value: number, se: number): Figure {
  return { value, low: value - Z95 * se, high: value + Z95 * se, se };
}

export function logFigure(log: number, error: number): Figure {
  const high = Math.exp(log + Z95 * error);
  const value = Math.exp(log);
  return { value, low: Math.exp(log - Z95 * error), high: high < Infinity ? high : null, se: value * error };
}

/** Fieller's interval for top/bottom: the values r at which top − r·bottom is within chance of zero. */
export function ratioFigure(
  top: number,
  bottom: number,
  [topVariance, shared, bottomVariance]: number[],
): Figure | null {
  const value = top / bottom;
  // About the ratio that the errors alone would give, which for α is near the mean level, the two are uncorrelated.
  const centre = shared / bottomVariance;
  const own = Math.max(topVariance - centre * shared, 0);
  const gap = value - centre;
  const se = Math.sqrt(own + gap * gap * bottomVariance) / Math.abs(bottom);
  const doubt = (Z95 ** 2 * bottomVariance) / bottom ** 2;
  if (!(doubt < 1)) {
    return gap * gap * bottomVariance <= FARTHEST ** 2 * own ? { value, low: null, high: null, se } : null;
  }
  const middle = centre + gap / (1 - doubt);
  const half = Math.sqrt(doubt * (gap * gap + ((1 - doubt) * own) / bottomVariance)) / (1 - doubt);
  return { value, low: middle - half, high: middle + half, se };
}
