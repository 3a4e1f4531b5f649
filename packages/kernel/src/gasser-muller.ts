import { rowWeight } from '@driftline/numerics';
import { momentsBetween, type Smoothing } from './kernels.ts';
import type { Nodes } from './nodes.ts';

/**
 * Gasser-Müller weights at a point, by node: the kernel's mass between the midpoints to the node's neighbours.
 * The outermost nodes take the tails, so the weights add up to 1. Each applies to its node's *mean* value, which
 * the node's rows share, so every node must hold weight, as a lattice's own do. Neighbours that hold less than a row
 * share their mass, or a sliver of one row would count as a whole one. O(nodes).
 */
export function gasserMullerWeights(
  nodes: Nodes,
  { kernel, bandwidth }: Smoothing,
  point: number,
): Float64Array {
  const { levels, weight } = nodes;
  const [rows] = nodes.sums;
  const oneRow = (1 - 1e-6) * rowWeight(nodes);
  const [whole] = momentsBetween(kernel, -Infinity, Infinity);
  const weights = new Float64Array(levels.length);
  let [first, from, held, left] = [0, -Infinity, 0, weight];
  for (let node = 0; node < levels.length; node++) {
    held += rows[node];
    left -= rows[node];
    const isLast = node === levels.length - 1;
    if (!isLast && (held < oneRow || left < oneRow)) continue;
    const to = isLast ? Infinity : ((levels[node] + levels[node + 1]) / 2 - point) / bandwidth;
    const mass = to > -kernel.reach && from < kernel.reach ? momentsBetween(kernel, from, to)[0] : 0;
    for (; first <= node; first++) weights[first] = (mass / whole) * (rows[first] / held);
    [from, held] = [to, 0];
  }
  return weights;
}
