import type { Smoothing } from './kernels.ts';
import { logLinear } from './log-linear.ts';
import { Neighbourhood } from './neighbourhood.ts';
import { type Nodes, POWERS } from './nodes.ts';

/** The kernel mean of yᵖ (Nadaraya-Watson) at the neighbourhood's centre. */
export function localConstant({ first, end, weights, nodes }: Neighbourhood, power: number): number | null {
  const { sums } = nodes;
  let mass = 0;
  let total = 0;
  for (let node = first; node < end; node++) {
    mass += weights[node] * sums[POWERS * node];
    total += weights[node] * sums[POWERS * node + power];
  }
  return mass > 0 ? total / mass : null;
}

/** The kernel-weighted least-squares line through yᵖ, at the neighbourhood's centre. Null if it has one level. */
export function localLinear(near: Neighbourhood, power: number): number | null {
  const { first, end, weights, centre } = near;
  const { levels, sums } = near.nodes;
  let mass = 0;
  let gaps = 0;
  let squares = 0;
  let total = 0;
  let cross = 0;
  for (let node = first; node < end; node++) {
    const gap = levels[node] - centre;
    const weight = weights[node] * sums[POWERS * node];
    const value = weights[node] * sums[POWERS * node + power];
    mass += weight;
    gaps += weight * gap;
    squares += weight * gap * gap;
    total += value;
    cross += value * gap;
  }
  const determinant = mass * squares - gaps * gaps;
  return determinant > 1e-10 * mass * squares ? (squares * total - gaps * cross) / determinant : null;
}

export const smootherNames = ['local-constant', 'local-linear', 'log-linear'] as const;
export type SmootherName = (typeof smootherNames)[number];

const smoothers = { 'local-constant': localConstant, 'local-linear': localLinear, 'log-linear': logLinear };

export interface Regression extends Smoothing {
  smoother: SmootherName;
  /** Regress y to this power, from 1 to 4. Default 1. */
  power?: number;
}

/** The textbook kernel regression at each point; null out of the data's reach. O(points × nodes within reach). */
export function regress(nodes: Nodes, regression: Regression, points: readonly number[]): (number | null)[] {
  const near = new Neighbourhood(nodes, regression);
  const fit = smoothers[regression.smoother];
  return points.map((point) => fit(near.centreOn(point), regression.power ?? 1));
}
