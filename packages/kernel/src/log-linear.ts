import type { Neighbourhood } from './neighbourhood.ts';

const MOST_STEPS = 60;
/** Newton's error squares at each step, so after a step this small about 1e-4 is left. */
const LAST_STEP = 0.01;

/**
 * The local log-linear fit m(x) = exp(a + b·u) to yᵖ ≥ 0 by gamma quasi-likelihood, at the neighbourhood's centre.
 * It cannot be negative. Null where the likelihood has no maximum, as when all positive values lie to one side.
 *
 * Given b, eᵃ is the kernel mean of yᵖ·e^(−bu). What is left is convex in b, and is least where the mean of u
 * under those weights equals its plain kernel mean, but for a `ridge` of so many rows. The fit is kept `within`
 * a factor of the kernel mean. Allocates nothing.
 */
export function logLinear(near: Neighbourhood, power: number, ridge = 0, within = Infinity): number | null {
  const { first, end, weights, centre, mass, meanGap, spread, stride } = near;
  const { levels, spacing } = near.nodes;
  const values = near.nodes.sums[power];
  if (!(mass > 0)) return null;
  const penalty = near.penalty(ridge);
  // u is a gap in standard deviations of the gaps.
  const scale = spread > 0 ? Math.sqrt(mass / spread) : 0;
  let plain = 0;
  let low = -Infinity;
  let high = Infinity;
  for (let steps = 0, slope = 0; steps < MOST_STEPS; steps++) {
    const ratio = slope === 0 ? 1 : Math.exp(-slope * stride * scale);
    let total = 0;
    let mean = 0;
    let square = 0;
    for (let node = first; node < end;) {
      let level = levels[node];
      // Along evenly spaced nodes e^(−bu) is geometric.
      for (let factor = slope === 0 ? 1 : Math.exp(-slope * (level - centre) * scale); ; factor *= ratio) {
        const gap = level - centre;
        const term = weights[node] * values[node] * factor;
        total += term;
        mean += term * gap;
        square += term * gap * gap;
        if (++node === end || Math.abs(levels[node] - level - stride) >= spacing / 2) break;
        level = levels[node];
      }
    }
    if (steps === 0) plain = total / mass;
    if (plain === 0 || (plain > 0 && scale === 0)) return plain;
    mean *= scale / total;
    const curvature = (square * scale * scale) / total - mean * mean + penalty;
    if (!(total > 0 && curvature > 1e-12)) return null;
    const step = (mean - meanGap * scale - penalty * slope) / curvature;
    if (Math.abs(step) < LAST_STEP)
      return Math.min(Math.max((total / mass) * Math.exp(-step * mean), plain / within), plain * within);
    // Far from the minimum a whole step can overshoot, so steps are damped and kept between the slopes ruled out.
    if (step > 0) low = slope;
    else high = slope;
    slope += step / Math.sqrt(1 + step * step);
    if (slope <= low || slope >= high) slope = (low + high) / 2;
  }
  return null;
}
