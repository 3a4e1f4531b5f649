import { derivedCovariance, type GmmFit } from '@driftline/gmm';
import { fiellerInterval, logNormalInterval, normalInterval } from '@driftline/numerics';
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
      : (logs.includes(name) ? logNormalInterval : normalInterval)(value, Math.sqrt(variance));
  });
  return figures;
}

/** Fieller's interval for a long-run level, or null if it is unbounded and the estimate is far from the data. */
export function ratioFigure(top: number, bottom: number, covariance: number[]): Figure | null {
  const figure = fiellerInterval(top, bottom, covariance);
  if (figure.low !== null) return figure;
  // About the ratio that the errors alone would give, which for α is near the mean level, the two are uncorrelated.
  const [topVariance, shared, bottomVariance] = covariance;
  const centre = shared / bottomVariance;
  const own = Math.max(topVariance - centre * shared, 0);
  return (figure.value - centre) ** 2 * bottomVariance <= FARTHEST ** 2 * own ? figure : null;
}
