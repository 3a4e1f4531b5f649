import { derivedCovariance, type GmmFit } from '@driftline/gmm';
import { fiellerInterval, logNormalInterval, normalInterval, type Vector, zeros } from '@driftline/numerics';
import type { Figure } from '@driftline/schema';
import { type Coordinates, logScaleOf } from './coordinates.ts';
import type { Params, ShortRateModel } from './model.ts';

/** An unbounded α is withheld when it lies more than about this many standard deviations from the mean level. */
const FARTHEST = 3;

export type Figures = Record<string, Figure | null>;

/** A fit's parameters with their 95% intervals, each on the scale on which its error is nearly normal. */
export function figuresOf(
  model: ShortRateModel,
  coordinates: Coordinates,
  fit: Pick<GmmFit, 'params' | 'se' | 'covariance'>,
): Figures {
  if (fit.params.length === 0) return {};
  const names = Object.keys(model.defaults);
  const { ratios } = model;
  const isRatio = names.map((name) => ratios?.names.includes(name));
  const isLog = names.map((name) => logScaleOf(model).includes(name));
  // Each parameter, or its numerator or its logarithm, and then the ratios' divisor.
  const last = names.length;
  const smoothed = (theta: Vector): number[] => {
    const params = coordinates(theta);
    const values = zeros(last + 1);
    values[last] = ratios?.divisor(params) ?? 1;
    for (let at = 0; at < last; at++) {
      const value = params[names[at]];
      values[at] = isRatio[at] ? value * values[last] : isLog[at] ? Math.log(value) : value;
    }
    return values;
  };
  const values = smoothed(fit.params);
  const sizes = fit.params.map(() => 1);
  const covariance = derivedCovariance(fit, smoothed, sizes);

  const figures: Figures = {};
  names.forEach((name, at) => {
    const variance = Math.max(covariance[at][at], 0);
    figures[name] = isRatio[at]
      ? ratioFigure(values[at], values[last], [variance, covariance[at][last], covariance[last][last]])
      : (isLog[at] ? logNormalInterval : normalInterval)(values[at], Math.sqrt(variance));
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

export function valuesOf(figures: Record<string, Figure>): Params {
  return Object.fromEntries(Object.entries(figures).map(([name, { value }]) => [name, value]));
}

/** Figures under a change that raises each parameter with its own value. An end that it cannot take is unbounded. */
export function mapFigures(
  figures: Record<string, Figure>,
  change: (params: Params) => Params,
): Record<string, Figure> {
  const values = valuesOf(figures);
  const changed = change(values);
  return Object.fromEntries(
    Object.entries(figures).map(([name, figure]) => {
      const [low, high] = [figure.low, figure.high].map((end) => {
        const moved = end === null ? NaN : change({ ...values, [name]: end })[name];
        return Number.isFinite(moved) ? moved : null;
      });
      const se = change({ ...values, [name]: figure.value + (figure.se ?? 0) })[name] - changed[name];
      return [name, { value: changed[name], low, high, se }];
    }),
  );
}
