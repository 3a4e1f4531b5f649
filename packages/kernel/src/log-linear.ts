import type { Neighbourhood } from './neighbourhood.ts';

const MOST_STEPS = 60;
/** About the relative error that the last step may leave in the fit. */
const TOLERANCE = 2e-4;

/**
 * The local log-linear fit m(x) = exp(a + b·u) to yᵖ ≥ 0 by gamma quasi-likelihood, at the neighbourhood's centre.
 * It cannot be negative. Null where the likelihood has no maximum, as when all positive values lie to one side.
 *
 * Given b, eᵃ is the kernel mean of yᵖ·e^(−bu). What is left is convex in b, and is least where the mean of u
 * under those weights equals its plain kernel mean, but for a `ridge` of so many rows. The fit is kept `within`
 * a factor of the kernel mean. Allocates nothing.
 */
export function logLinear(near: Neighbourhood, power: number, ridge = 0, within = Infinity): number | null {
  const { first, end, weights, centre, mass, meanGap, spread, stride, jumps } = near;
  const { levels } = near.nodes;
  const values = near.nodes.sums[power];
  if (!(mass > 0)) return null;
  const penalty = near.penalty(ridge);
  // u is a gap in standard deviations of the gaps.
  const scale = spread > 0 ? Math.sqrt(mass / spread) : 0;
  const uStride = stride * scale;
  // prettier-ignore
  let plain = 0, low = -Infinity, high = Infinity;
  for (let steps = 0, slope = 0; steps < MOST_STEPS; steps++) {
    const ratio = slope === 0 ? 1 : Math.exp(-slope * uStride);
    // prettier-ignore
    let total = 0, firsts = 0, seconds = 0, thirds = 0;
    for (let node = first; node < end;) {
      let u = (levels[node] - centre) * scale;
      let factor = slope === 0 ? 1 : Math.exp(-slope * u);
      for (let ahead = 1; ahead > 0 && node < end; u += uStride, factor *= ratio) {
        if (--ahead > 0) continue;
        let term = weights[node] * values[node] * factor;
        total += term;
        firsts += term *= u;
        seconds += term *= u;
        thirds += term * u;
        ahead = jumps[node++];
      }
    }
    if (steps === 0) plain = total / mass;
    if (plain === 0 || (plain > 0 && scale === 0)) return plain;
    // The cumulants of u under these weights are the derivatives of log(total) by −b.
    const mean = firsts / total;
    const variance = seconds / total - mean * mean;
    const skew = thirds / total - mean * (3 * variance + mean * mean);
    const curvature = variance + penalty;
    if (!(total > 0 && curvature > 1e-12)) return null;
    const newton = (mean - meanGap * scale - penalty * slope) / curvature;
    const bend = (newton * skew) / (2 * curvature);
    const step = newton / (1 - Math.min(bend, 0.5));
    // Halley's step leaves an error of its own size cubed, which grows with the distance to the rows.
    const size = Math.max(Math.abs(newton), Math.abs(bend));
    if (size * size * size * (1 + Math.abs(mean)) < TOLERANCE) {
      const fit = (total / mass) * Math.exp(step * (step * (variance / 2 - (step * skew) / 6) - mean));
      return Math.min(Math.max(fit, plain / within), plain * within);
    }
    // Far from the minimum a whole step can overshoot, so steps are bounded and kept between the slopes ruled out.
    if (step > 0) low = slope;
    else high = slope;
    slope += Math.min(Math.max(step, -1), 1);
    if (slope <= low || slope >= high) slope = (low + high) / 2;
  }
  return null;
}
