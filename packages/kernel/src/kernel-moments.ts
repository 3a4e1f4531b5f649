import { density } from './density.ts';
import type { Smoothing } from './kernels.ts';
import { Neighbourhood } from './neighbourhood.ts';
import { type Nodes, POWERS } from './nodes.ts';

/** By point. The means are null out of the data's reach. */
export interface MomentCurves {
  density: number[];
  mean: (number | null)[];
  meanSquare: (number | null)[];
}

/** The density and the local-constant regressions of y and y², in one pass. O(points × nodes within reach). */
export function kernelMoments(nodes: Nodes, smoothing: Smoothing, points: readonly number[]): MomentCurves {
  const { sums } = nodes;
  const near = new Neighbourhood(nodes, smoothing);
  const curves: MomentCurves = { density: [], mean: [], meanSquare: [] };
  for (const point of points) {
    const { first, end, weights } = near.centreOn(point);
    let mass = 0;
    let total = 0;
    let squares = 0;
    for (let node = first; node < end; node++) {
      mass += weights[node] * sums[POWERS * node];
      total += weights[node] * sums[POWERS * node + 1];
      squares += weights[node] * sums[POWERS * node + 2];
    }
    curves.density.push(mass / (smoothing.bandwidth * nodes.weight));
    curves.mean.push(mass > 0 ? total / mass : null);
    curves.meanSquare.push(mass > 0 ? squares / mass : null);
  }
  return smoothing.edges ? { ...curves, density: density(nodes, smoothing, points) } : curves;
}
