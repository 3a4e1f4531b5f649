import type { LocalDesign } from './local-design.ts';
import type { Neighbourhood } from './neighbourhood.ts';

const MOST_STEPS = 60;
/** Newton's error squares at each step, so after a step this small about 1e-4 is left. */
const LAST_STEP = 0.01;

/**
 * The local log-linear fit m(x) = exp(a + b·u) to yᵖ ≥ 0 by gamma quasi-likelihood, at the neighbourhood's centre.
 * It cannot be negative. Null where the likelihood has no maximum, as when all positive values lie to one side.
 *
 * Given b, eᵃ is the kernel mean of yᵖ·e^(−bu). What is left is convex in b, and is least where the mean of u
 * under those tilted weights equals its plain kernel mean, but for the design's ridge. The fit is kept `within`
 * a factor of the kernel mean. Allocates nothing.
 */
export function logLinear(
  near: Neighbourhood,
  design: LocalDesign,
  power: number,
  within = Infinity,
): number | null {
  const { first, end, weights, centre } = near;
  const { levels, sums, spacing } = near.nodes;
  const { mass, middle, sd, pull } = design;
  if (!(mass > 0)) return null;
  const scale = sd > 0 ? 1 / sd : 0;
  let plain = 0;
  let low = -Infinity;
  let high = Infinity;
  for (let steps = 0, slope = 0; steps < MOST_STEPS; steps++) {
    const ratio = slope === 0 ? 1 : Math.exp(-slope * spacing * scale);
    let total = 0;
    let mean = 0;
    let square = 0;
    for (let node = first, tilt = 1, previous = -Infinity; node < end; node++) {
      const level = levels[node];
      const u = (level - centre) * scale;
      if (level - previous < 1.5 * spacing) tilt *= ratio;
      else if (slope !== 0) tilt = Math.exp(-slope * u);
      previous = level;
      const term = weights[node] * sums[power][node] * tilt;
      total += term;
      mean += term * u;
      square += term * u * u;
    }
    if (steps === 0) plain = total / mass;
    if (plain === 0 || (plain > 0 && scale === 0)) return plain;
    mean /= total;
    const curvature = square / total - mean * mean + pull;
    if (!(total > 0 && curvature > 1e-12)) return null;
    const step = (mean - middle * scale - pull * slope) / curvature;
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
