import { type Failure, failure } from '@driftline/core';
import { sumOf, zeros } from '@driftline/numerics';
import type { Points } from './log-bins.ts';

/** One normal component of a mixture. */
export interface Component {
  weight: number;
  mean: number;
  sd: number;
}

/** A mixture's sufficient statistics, taken about each component's `mean` and in units of its `sd`. */
export interface MixtureSums {
  components: Component[];
  /** Coordinates to a component: log weight and log sd, then the mean, in sds, if means are free. */
  width: 2 | 3;
  /** Of k components, `moments[p * k + j]` is Σw·r·zᵖ, with r component j's responsibility and z a value's score under it. */
  moments: number[];
}

/** The sums up to z⁴, with all else that the log-likelihood and its first two derivatives need. */
export interface EStep extends MixtureSums {
  count: number;
  logLikelihood: number;
  /** The lower triangle, by rows, of the outer products of the values' observed scores. */
  products: number[];
}

export const LOG_ROOT_TWO_PI = 0.5 * Math.log(2 * Math.PI);
export const COLLAPSED = failure(
  'collapsed',
  'A component emptied or collapsed onto one value: try fewer components.',
);

/** The E-step, to second order. O(points · components²); the loop allocates nothing. */
export function eStep({ values, weights }: Points, components: Component[], width: 2 | 3): EStep {
  const k = components.length;
  const size = k * width;
  const moments = zeros(5 * k);
  const products = zeros((size * (size + 1)) / 2);
  const score = zeros(size);
  const zs = zeros(k);
  const shares = zeros(k);
  const heights = zeros(k);
  for (let j = 0; j < k; j++)
    heights[j] = Math.log(components[j].weight / components[j].sd) - LOG_ROOT_TWO_PI;
  let logLikelihood = 0;
  for (let point = 0; point < values.length; point++) {
    const weight = weights[point];
    let largest = -Infinity;
    for (let j = 0; j < k; j++) {
      const z = (zs[j] = (values[point] - components[j].mean) / components[j].sd);
      shares[j] = heights[j] - 0.5 * z * z;
      if (shares[j] > largest) largest = shares[j];
    }
    let total = 0;
    for (let j = 0; j < k; j++)
      total += shares[j] = shares[j] === largest ? 1 : Math.exp(shares[j] - largest);
    logLikelihood += weight * (largest + Math.log(total));
    for (let j = 0; j < k; j++) {
      const share = shares[j] / total;
      const z = zs[j];
      score[j * width] = share;
      score[j * width + 1] = share * (z * z - 1);
      if (width === 3) score[j * width + 2] = share * z;
      for (let at = j, term = weight * share; at < 5 * k; at += k, term *= z) moments[at] += term;
    }
    for (let row = 0, at = 0; row < size; row++) {
      const term = weight * score[row];
      for (let column = 0; column <= row; column++) products[at++] += term * score[column];
    }
  }
  return { components, width, count: sumOf(weights), logLikelihood, moments, products };
}

/** The M-step. It fails if a component has emptied, or has collapsed onto one value. */
export function mStep({ components, width, moments }: MixtureSums): Component[] | Failure {
  const k = components.length;
  const count = sumOf(moments.slice(0, k));
  const next: Component[] = [];
  for (let j = 0; j < k; j++) {
    const { mean, sd } = components[j];
    const shift = width === 3 ? moments[k + j] / moments[j] : 0;
    const square = moments[2 * k + j] / moments[j];
    const variance = square - shift * shift;
    const component = { weight: moments[j] / count, mean: mean + sd * shift, sd: sd * Math.sqrt(variance) };
    // Less than these is rounding error.
    if (!(variance > 1e-10 * square && component.sd > 1e-12 * Math.abs(mean) && component.weight > 1e-12))
      return COLLAPSED;
    next.push(component);
  }
  return next;
}

/** How likely each component is to have given `value`. */
export function responsibilities(components: Component[], value: number): number[] {
  return eStep({ values: [value], weights: [1] }, components, 2).moments.slice(0, components.length);
}

/** The mean of the values that each component is responsible for, whatever its own mean is held at. */
export function attributedMeans(points: Points, components: Component[]): number[] {
  const { moments } = eStep(points, components, 2);
  return components.map(({ mean, sd }, j) => mean + (sd * moments[components.length + j]) / moments[j]);
}
