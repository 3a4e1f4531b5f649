import type { Points } from './log-bins.ts';

/** One normal component of a mixture. */
export interface Component {
  weight: number;
  mean: number;
  sd: number;
}

/** A mixture's log-likelihood, with the sums from which its EM step and its first two derivatives follow. */
export interface Evaluation {
  components: Component[];
  /** Coordinates to a component: log weight and log sd, then the mean, in sds, if means are free. */
  width: 2 | 3;
  count: number;
  logLikelihood: number;
  /** `moments[POWERS * j + p]` is Σw·r·zᵖ, with r component j's responsibility and z a value's score under it. */
  moments: Float64Array;
  /** The lower triangle, by rows, of the outer products of the values' observed scores. */
  products: Float64Array;
}

export const POWERS = 5;
export const LOG_ROOT_TWO_PI = 0.5 * Math.log(2 * Math.PI);

/** How likely each component is to have given `value`. */
export function responsibilities(components: Component[], value: number): number[] {
  const logs = components.map(
    ({ weight, mean, sd }) => Math.log(weight / sd) - 0.5 * ((value - mean) / sd) ** 2,
  );
  const largest = Math.max(...logs);
  const shares = logs.map((log) => Math.exp(log - largest));
  const total = shares.reduce((sum, share) => sum + share);
  return shares.map((share) => share / total);
}

/** The E-step, to second order. O(points · components²); the loop allocates nothing. */
export function evaluate({ values, weights }: Points, components: Component[], width: 2 | 3): Evaluation {
  const k = components.length;
  const size = k * width;
  const moments = new Float64Array(k * POWERS);
  const products = new Float64Array((size * (size + 1)) / 2);
  const score = new Float64Array(size);
  const [zs, shares, heights, means, precisions] = [0, 1, 2, 3, 4].map(() => new Float64Array(k));
  components.forEach(({ weight, mean, sd }, j) => {
    heights[j] = Math.log(weight / sd) - LOG_ROOT_TWO_PI;
    means[j] = mean;
    precisions[j] = 1 / sd;
  });
  let logLikelihood = 0;
  let count = 0;
  for (let point = 0; point < values.length; point++) {
    const weight = weights[point];
    let largest = -Infinity;
    for (let j = 0; j < k; j++) {
      const z = (zs[j] = (values[point] - means[j]) * precisions[j]);
      shares[j] = heights[j] - 0.5 * z * z;
      if (shares[j] > largest) largest = shares[j];
    }
    let total = 0;
    for (let j = 0; j < k; j++)
      total += shares[j] = shares[j] === largest ? 1 : Math.exp(shares[j] - largest);
    logLikelihood += weight * (largest + Math.log(total));
    count += weight;
    for (let j = 0; j < k; j++) {
      const share = shares[j] / total;
      const z = zs[j];
      score[j * width] = share;
      score[j * width + 1] = share * (z * z - 1);
      if (width === 3) score[j * width + 2] = share * z;
      let term = weight * share;
      moments[j * POWERS] += term;
      moments[j * POWERS + 1] += term *= z;
      moments[j * POWERS + 2] += term *= z;
      moments[j * POWERS + 3] += term *= z;
      moments[j * POWERS + 4] += term * z;
    }
    for (let row = 0, at = 0; row < size; row++) {
      const term = weight * score[row];
      for (let column = 0; column <= row; column++) products[at++] += term * score[column];
    }
  }
  return { components, width, count, logLikelihood, moments, products };
}

/** The mean of the values that each component is responsible for, whatever its own mean is held at. */
export function attributedMeans(points: Points, components: Component[]): number[] {
  const { moments } = evaluate(points, components, 2);
  return components.map(({ mean, sd }, j) => mean + (sd * moments[j * POWERS + 1]) / moments[j * POWERS]);
}

/** The M-step. Null if a component has emptied, or has collapsed onto one value. */
export function maximise({ components, width, count, moments }: Evaluation): Component[] | null {
  const next: Component[] = [];
  for (let j = 0; j < components.length; j++) {
    const { mean, sd } = components[j];
    const mass = moments[j * POWERS];
    const shift = width === 3 ? moments[j * POWERS + 1] / mass : 0;
    const square = moments[j * POWERS + 2] / mass;
    const variance = square - shift * shift;
    if (!(variance > 1e-12 * square && sd * Math.sqrt(variance) > 1e-12 * Math.abs(mean))) return null;
    next.push({ weight: mass / count, mean: mean + sd * shift, sd: sd * Math.sqrt(variance) });
  }
  return next;
}

export interface Derivatives {
  score: number[];
  /** The observed information, by rows. */
  information: number[][];
  /** The diagonal of what the information would be if every value's component were known. */
  complete: number[];
}

/**
 * Louis's formula. The weights π are left free by differentiating ℓ − n·Σπ, whose maximum is ℓ's and has Σπ = 1.
 */
export function differentiate({ components, width, count, moments, products }: Evaluation): Derivatives {
  const size = components.length * width;
  const information: number[][] = [];
  for (let row = 0; row < size; row++) {
    const line: number[] = [];
    for (let column = 0; column < size; column++) {
      line.push(products[column <= row ? (row * (row + 1)) / 2 + column : (column * (column + 1)) / 2 + row]);
    }
    information.push(line);
  }
  const score: number[] = [];
  const complete: number[] = [];
  components.forEach(({ weight }, j) => {
    const at = j * POWERS;
    const [m0, m1, m2, m3, m4] = [
      moments[at],
      moments[at + 1],
      moments[at + 2],
      moments[at + 3],
      moments[at + 4],
    ];
    const slopes = [m0 - count * weight, m2 - m0, m1];
    const known = [Math.max(m0, count * weight), 2 * Math.max(m0, m2), m0];
    const bends = [
      [slopes[0], slopes[1], slopes[2]],
      [slopes[1], m4 - 4 * m2 + m0, m3 - 3 * m1],
      [slopes[2], m3 - 3 * m1, slopes[1]],
    ];
    for (let row = 0; row < width; row++) {
      score.push(slopes[row]);
      complete.push(known[row]);
      for (let column = 0; column < width; column++) {
        information[j * width + row][j * width + column] -= bends[row][column];
      }
    }
  });
  return { score, information, complete };
}

/** The components after a step in the coordinates of `differentiate`. */
export function moved({ components, width }: Evaluation, step: number[]): Component[] {
  const next = components.map(({ weight, mean, sd }, j) => ({
    weight: weight * Math.exp(step[j * width]),
    mean: width === 3 ? mean + sd * step[j * width + 2] : mean,
    sd: sd * Math.exp(step[j * width + 1]),
  }));
  const total = next.reduce((sum, { weight }) => sum + weight, 0);
  for (const component of next) component.weight /= total;
  return next;
}
