import { boundaryKernel } from './boundary-kernel.ts';
import type { Smoothing } from './kernels.ts';
import { Neighbourhood } from './neighbourhood.ts';
import type { Nodes } from './nodes.ts';

/**
 * The kernel density Σw·K((point − x)/h)/(h·Σw) at each point. Within reach of a declared edge K is the boundary
 * kernel, which can make it slightly negative; beyond the edge it is 0. O(points × nodes within reach).
 */
export function density(nodes: Nodes, smoothing: Smoothing, points: readonly number[]): number[] {
  const { kernel, bandwidth, edges: { lower = -Infinity, upper = Infinity } = {} } = smoothing;
  const { levels, sums } = nodes;
  const near = new Neighbourhood(nodes, smoothing);
  return points.map((point) => {
    if (point < lower || point > upper || lower === upper) return 0;
    const { first, end } = near.centreOn(point);
    const toLower = (point - lower) / bandwidth;
    const toUpper = (upper - point) / bandwidth;
    let { mass } = near;
    if (Math.min(toLower, toUpper) < kernel.reach) {
      const corrected = boundaryKernel(kernel, toLower, toUpper);
      mass = 0;
      // Binning can put part of a row on the node just past an edge.
      for (let node = first; node < end; node++)
        mass +=
          sums[0][node] * corrected((point - Math.min(Math.max(levels[node], lower), upper)) / bandwidth);
    }
    return mass === 0 ? 0 : mass / (bandwidth * nodes.weight);
  });
}
