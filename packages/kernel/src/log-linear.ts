import type { Neighbourhood } from './neighbourhood.ts';
import { POWERS } from './nodes.ts';

const MOST_STEPS = 60;
/** Newton's error squares at each step, so after a step this small about 1e-8 is left. */
const LAST_STEP = 1e-4;

export interface LogLinearGuards {
  /** Pulls b towards 0 with the force of this many rows one kernel standard deviation away. */
  ridge?: number;
  /** Keeps the fit within this factor of the kernel mean. */
  within?: number;
}

/**
 * The local log-linear fit m(x) = exp(a + b·u) to yᵖ ≥ 0 by gamma quasi-likelihood, at the neighbourhood's centre.
 * It cannot be negative. Null where the likelihood has no maximum, as when all positive values lie to one side.
 *
 * Given b, eᵃ is the kernel mean of yᵖ·e^(−bu). What is left is convex in b, and is least where the mean of u
 * under those tilted weights equals its plain kernel mean.
 */
export function logLinear(
  near: Neighbourhood,
  power: number,
  { ridge = 0, within = Infinity }: LogLinearGuards = {},
): number | null {
  const { first, end, weights, centre } = near;
  const { levels, sums, spacing } = near.nodes;
  const { kernel, bandwidth } = near.smoothing;
  const scale = 1 / (bandwidth * kernel.sd);
  let mass = 0;
  let middle = 0;
  let plain = 0;
  for (let node = first; node < end; node++) {
    const weight = weights[node] * sums[POWERS * node];
    mass += weight;
    middle += weight * (levels[node] - centre);
    plain += weights[node] * sums[POWERS * node + power];
  }
  if (!(plain > 0)) return mass > 0 && plain === 0 ? 0 : null;
  middle *= scale / mass;
  const pull = (ridge * kernel.at(0)) / mass;

  for (let steps = 0, slope = 0; steps < MOST_STEPS; steps++) {
    const ratio = Math.exp(-slope * spacing * scale);
    let total = 0;
    let mean = 0;
    let square = 0;
    for (let node = first, tilt = 0; node < end; node++) {
      const u = (levels[node] - centre) * scale;
      const adjacent = node > first && levels[node] - levels[node - 1] < 1.5 * spacing;
      tilt = adjacent ? tilt * ratio : Math.exp(-slope * u);
      const term = weights[node] * sums[POWERS * node + power] * tilt;
      total += term;
      mean += term * u;
      square += term * u * u;
    }
    mean /= total;
    const curvature = square / total - mean * mean + pull;
    if (!(curvature > 1e-12)) return null;
    const step = (mean - middle - pull * slope) / curvature;
    if (Math.abs(step) < LAST_STEP)
      return Math.min(Math.max(total * Math.exp(-step * mean), plain / within), plain * within) / mass;
    // Far from the minimum a whole step overshoots; this damping vanishes near it.
    slope += Math.sign(step) * Math.log1p(Math.abs(step) * 2) * 0.5;
  }
  return null;
}
