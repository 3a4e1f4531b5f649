import type { Neighbourhood } from './neighbourhood.ts';

/**
 * Where the rows of a neighbourhood lie. A local fit is the sum of its rows' values, each times the equivalent
 * kernel K(u)·(`height` + `tilt`·gap), where gap is the row's level less the centre.
 */
export interface LocalDesign {
  height: number;
  tilt: number;
  /** The sum of kernel weights, and the mean and standard deviation of the gaps under them; 0 at one level. */
  mass: number;
  middle: number;
  sd: number;
  /** The ridge on the slope, as a share of the information that the rows give on it. */
  pull: number;
  /** Rows, and rows with a non-zero value, each counted as K(u)/K(0). */
  rows: number;
  nonZero: number;
}

/**
 * The design of a local line whose slope is pulled towards 0 with the force of `ridge` rows one kernel standard
 * deviation away. An infinite ridge, or rows at one level, give that of a local constant. Void if `mass` is 0.
 */
export function localDesign(near: Neighbourhood, ridge = 0): LocalDesign {
  const { first, end, weights, centre } = near;
  const { levels, sums, nonZero } = near.nodes;
  const { kernel, bandwidth } = near.smoothing;
  const peak = kernel.at(0);
  let mass = 0;
  let gaps = 0;
  let squares = 0;
  let counted = 0;
  for (let node = first; node < end; node++) {
    const gap = levels[node] - centre;
    const weight = weights[node] * sums[0][node];
    mass += weight;
    gaps += weight * gap;
    squares += weight * gap * gap;
    counted += weights[node] * nonZero[node];
  }
  const middle = gaps / mass;
  const spread = squares - gaps * middle;
  const sd = spread > 1e-10 * squares ? Math.sqrt(spread / mass) : 0;
  const pull = sd > 0 ? (ridge * peak * (bandwidth * kernel.sd) ** 2) / spread : Infinity;
  const tilt = sd > 0 ? -middle / (spread * (1 + pull)) : 0;
  return {
    height: 1 / mass - tilt * middle,
    tilt,
    mass,
    middle,
    sd,
    pull,
    rows: mass / peak,
    nonZero: counted / peak,
  };
}

/** Σ l·yᵖ over rows, where l is the equivalent kernel: the fit itself. */
export function localFit(near: Neighbourhood, { height, tilt }: LocalDesign, power: number): number {
  const { first, end, weights, centre } = near;
  const { levels, sums } = near.nodes;
  let total = 0;
  for (let node = first; node < end; node++)
    total += weights[node] * (height + tilt * (levels[node] - centre)) * sums[power][node];
  return total;
}

/**
 * Σ l²·yᵖ over rows, from which a fit's variance follows: p = 0 gives it for values of variance 1. Unequal row
 * weights are allowed for by Kish's effective count.
 */
export function squaredFit(near: Neighbourhood, { height, tilt }: LocalDesign, power: number): number {
  const { first, end, weights, centre } = near;
  const { levels, sums, weight, squaredWeight } = near.nodes;
  let total = 0;
  for (let node = first; node < end; node++) {
    const equivalent = weights[node] * (height + tilt * (levels[node] - centre));
    total += equivalent * equivalent * sums[power][node];
  }
  return (total * squaredWeight) / weight;
}

/** The sandwich standard error of `fit`, a local fit of yᵖ for p = 1 or 2, for independent rows. */
export function standardError(near: Neighbourhood, design: LocalDesign, power: number, fit: number): number {
  const [rows, values, squares] = [0, power, 2 * power].map((each) => squaredFit(near, design, each));
  return Math.sqrt(Math.max(squares - fit * (2 * values - fit * rows), 0));
}
