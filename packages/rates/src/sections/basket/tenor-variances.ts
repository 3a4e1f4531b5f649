import { zeros } from '@driftline/numerics';
import type { Changes } from './pre-averaging.ts';
import { blend, blockOf, newTriangle, outerOf, type Triangle } from './triangle.ts';

/**
 * The members' variances over the last year or two, and how their errors go together. A variance is γ₀ + 2γ₁ of the
 * moves: rounding and bounce are undone by the next move, so they drop out, and do not flatten the curve of vols.
 */
export interface TenorVariances {
  /** The last change, or 0. */
  last: number[];
  /** Exponentially weighted sums: of each change times itself and twice the last, and of the steps spanned. */
  products: number[];
  steps: number[];
  /** The changes so far. */
  counts: number[];
  /** Each product's error, smoothed once and twice. Outer products of the latter allow for autocorrelation. */
  once: number[];
  twice: number[];
  /** The covariance of the errors in `products`. */
  errors: Triangle;
}

/** In moves. */
const HALF_LIFE = 250;
/** The weight that a smoothed error keeps from one move to the next. */
const SMOOTHING = 0.7;
/** The sum of the squared weights that smoothing twice gives one error. */
const GAIN = (1 + SMOOTHING ** 2) / (1 - SMOOTHING ** 2) ** 3;
/**
 * After N moves, errors are widened by this over N: by 8.5 for Student's t, at a degree of freedom for each seven
 * smoothed errors, and by the rest for the mean that they are measured from and the latest, which are not yet all in.
 */
const SMALL_SAMPLE = 15;

export function newTenorVariances(size: number): TenorVariances {
  const [last, products, steps, counts, once, twice] = Array.from({ length: 6 }, () => zeros(size));
  return { last, products, steps, counts, once, twice, errors: newTriangle(size) };
}

/** Takes the next changes, in O(n²). `stretch` multiplies the half-life. */
export function addChanges(sums: TenorVariances, { whole, steps }: Changes, stretch: number): void {
  const decay = 2 ** (-1 / (HALF_LIFE * stretch));
  whole.forEach((change, member) => {
    sums.products[member] *= decay;
    sums.steps[member] *= decay;
    sums.once[member] *= SMOOTHING;
    if (!Number.isNaN(change)) {
      const product = change * (change + 2 * sums.last[member]);
      sums.products[member] += product;
      sums.steps[member] += steps;
      sums.counts[member]++;
      sums.once[member] += product - (steps * sums.products[member]) / sums.steps[member];
    }
    sums.twice[member] = SMOOTHING * sums.twice[member] + sums.once[member];
    sums.last[member] = change || 0;
  });
  blend(sums.errors, decay ** 2, outerOf(sums.twice), 1 / GAIN);
}

/** The logs of some members' vols per root year, and the covariance of their errors. Their `products` must be positive. */
export function logVolsOf(
  { products, steps, counts, errors }: TenorVariances,
  members: number[],
  stepsPerYear: number,
): { logVols: number[]; errors: number[][] } {
  const scales = members.map((member) => (1 + SMALL_SAMPLE / counts[member]) / (2 * products[member]));
  return {
    logVols: members.map((member) => Math.log((stepsPerYear * products[member]) / steps[member]) / 2),
    errors: blockOf(errors, members).map((row, at) =>
      row.map((entry, other) => entry * scales[at] * scales[other]),
    ),
  };
}
