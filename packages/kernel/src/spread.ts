import { type Nodes, POWERS } from './nodes.ts';

/** Kish's (Σw)²/Σw²: the number of rows, when weights are equal. */
export function effectiveCount({ weight, squaredWeight }: Nodes): number {
  return squaredWeight > 0 ? (weight * weight) / squaredWeight : 0;
}

/** The lowest node at or below which `share` of the weight lies, kept within the rows' range. O(nodes). */
export function levelQuantile({ levels, sums, weight, min, max }: Nodes, share: number): number {
  // Whole counts often meet the target exactly; the margin keeps rounding from deciding.
  let left = share * weight * (1 - 1e-9);
  let node = 0;
  while (node < levels.length - 1 && (left -= sums[POWERS * node]) > 0) node++;
  return Math.min(Math.max(levels[node], min), max);
}

/** The standard deviation of the levels, of those in [from, to] if given. O(nodes). */
export function levelSd({ levels, sums }: Nodes, from = -Infinity, to = Infinity): number {
  const origin = levels[levels.length >> 1];
  let weight = 0;
  let total = 0;
  let squares = 0;
  for (let node = 0; node < levels.length; node++) {
    if (levels[node] < from || levels[node] > to) continue;
    const gap = levels[node] - origin;
    weight += sums[POWERS * node];
    total += sums[POWERS * node] * gap;
    squares += sums[POWERS * node] * gap * gap;
  }
  return weight > 0 ? Math.sqrt(Math.max(squares / weight - (total / weight) ** 2, 0)) : 0;
}

/** The least gap between occupied nodes: the tick of quoted levels, where the lattice is fine enough to see it. */
export function levelTick({ levels, spacing }: Nodes): number {
  let tick = Infinity;
  for (let node = 1; node < levels.length; node++) tick = Math.min(tick, levels[node] - levels[node - 1]);
  return tick < Infinity ? Math.round(tick / spacing) * spacing : spacing;
}
