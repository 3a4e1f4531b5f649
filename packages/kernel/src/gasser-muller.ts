import { momentsBetween, type Smoothing } from './kernels.ts';
import type { Nodes } from './nodes.ts';

/**
 * Gasser-Müller weights at a point, by node: the kernel's mass between the midpoints to the node's neighbours.
 * The outermost nodes take the tails, so the weights add up to 1. Each applies to its node's *mean* value, which
 * the node's rows share, so every node must hold weight, as a lattice's own do. O(nodes).
 */
export function gasserMullerWeights(
  { levels }: Nodes,
  { kernel, bandwidth }: Smoothing,
  point: number,
): Float64Array {
  const [whole] = momentsBetween(kernel, -Infinity, Infinity);
  let from = -Infinity;
  return levels.map((level, node) => {
    const to = node + 1 < levels.length ? ((level + levels[node + 1]) / 2 - point) / bandwidth : Infinity;
    const mass = to > -kernel.reach && from < kernel.reach ? momentsBetween(kernel, from, to)[0] : 0;
    from = to;
    return mass / whole;
  });
}
