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
  const values: Params = {};
  for (const name in figures) values[name] = figures[name].value;
  return values;
}

/**
 * Figures under a change that raises each parameter with its own value. An end that it cannot take is unbounded.
 * `values` holds theirs, and those of any other parameters that the change reads.
 */
export function mapFigures(
  figures: Record<string, Figure>,
  change: (params: Params) => Params,
  values = valuesOf(figures),
): Record<string, Figure> {
  const mapped: Record<string, Figure> = {};
  for (const name in figures) {
    const at = (value: number): number => {
      const params = { ...values };
      params[name] = value;
      return change(params)[name];
    };
    const endAt = (end: number | null): number | null => {
      const moved = end === null ? NaN : at(end);
      return Number.isFinite(moved) ? moved : null;
    };
    const { value, low, high, se } = figures[name];
    const changed = at(value);
    mapped[name] = {
      value: changed,
      low: endAt(low),
      high: endAt(high),
      se: at(value + (se ?? 0)) - changed,
    };
  }
  return mapped;
}
