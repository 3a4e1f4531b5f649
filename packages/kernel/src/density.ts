import { boundaryKernel } from './boundary-kernel.ts';
import type { Smoothing } from './kernels.ts';
import { Neighbourhood } from './neighbourhood.ts';
import type { Nodes } from './nodes.ts';

/**
 * The kernel density Σw·K((point − x)/h)/(h·Σw) at each point. Within reach of a declared edge K is the boundary
 * kernel, which can make it slightly negative; beyond the edge it is 0. O(points × nodes within reach).
 */
export function density(nodes: Nodes, smoothing: Smoothing, points: readonly number[]): number[] {
  const near = new Neighbourhood(nodes, smoothing);
  return points.map((point) => densityAt(near.centreOn(point)));
}

/** The `density` at a neighbourhood's centre. */
export function densityAt(near: Neighbourhood): number {
  const { nodes, centre, first, end } = near;
  const { kernel, bandwidth, edges } = near.smoothing;
  const { lower = -Infinity, upper = Infinity } = edges ?? {};
  if (centre < lower || centre > upper || lower === upper) return 0;
  const toLower = (centre - lower) / bandwidth;
  const toUpper = (upper - centre) / bandwidth;
  let { mass } = near;
  if (Math.min(toLower, toUpper) < kernel.reach) {
    const corrected = boundaryKernel(kernel, toLower, toUpper);
    mass = 0;
    for (let node = first; node < end; node++) {
      // Binning can put part of a row on the node just past an edge.
      const level = Math.min(Math.max(nodes.levels[node], lower), upper);
      mass += nodes.sums[0][node] * corrected((centre - level) / bandwidth);
    }
  }
  return mass === 0 ? 0 : mass / (bandwidth * nodes.weight);
}
