import { countBelow } from '@driftline/numerics';
import { type Nodes, rebin } from './nodes.ts';

/** The lowest node at or below which `share` of the weight lies, kept within the rows' range. O(nodes). */
export function levelQuantile({ levels, sums, weight, min, max }: Nodes, share: number): number {
  // Whole counts often meet the target exactly; the margin keeps rounding from deciding.
  let left = share * weight * (1 - 1e-9);
  let node = 0;
  const [weights] = sums;
  while (node < levels.length - 1 && (left -= weights[node]) > 0) node++;
  return Math.min(Math.max(levels[node], min), max);
}

/** Whether the levels differ by enough for the lattice to tell them apart. */
export function hasSpread({ min, max, spacing }: Nodes): boolean {
  return max - min > spacing / 2;
}

/** The distance from a point to the nearest node. O(log nodes). */
export function distanceToLevels({ levels }: Nodes, point: number): number {
  const above = countBelow(levels, point);
  return Math.min((levels[above] ?? Infinity) - point, point - (levels[above - 1] ?? -Infinity));
}

/** The standard deviation of the levels, of those in [from, to] if given. O(nodes). */
export function levelSd({ levels, sums, spacing }: Nodes, from = -Infinity, to = Infinity): number {
  const origin = levels[levels.length >> 1];
  const [weights] = sums;
  let weight = 0;
  let total = 0;
  let squares = 0;
  for (let node = 0; node < levels.length; node++) {
    // A row at either end may be shared with the node beyond it.
    if (levels[node] < from - 1.1 * spacing || levels[node] > to + 1.1 * spacing) continue;
    const gap = levels[node] - origin;
    weight += weights[node];
    total += weights[node] * gap;
    squares += weights[node] * gap * gap;
  }
  return weight > 0 ? Math.sqrt(Math.max(squares / weight - (total / weight) ** 2, 0)) : 0;
}

/**
 * The least gap between levels: the tick of quotes. Two neighbouring nodes count as one level that fell between
 * them; three in a row mean that the tick is no coarser than the lattice.
 */
export function levelTick({ levels, spacing }: Nodes): number {
  const inverse = 1 / spacing;
  let tick = Infinity;
  for (let node = 1, run = 1; node < levels.length; node++) {
    const cells = Math.floor((levels[node] - levels[node - 1]) * inverse + 0.5);
    run = cells === 1 ? run + 1 : 1;
    if (run === 3) return spacing;
    if (cells > 1 && cells < tick) tick = cells;
  }
  return tick < Infinity ? tick * spacing : spacing;
}

/** The range of the levels, less any few that lie far from the rest: those must cost a curve no resolution. */
export function bulkOf(nodes: Nodes): [from: number, to: number] {
  const [low, high] = [0.01, 0.99].map((share) => levelQuantile(nodes, share));
  const margin = (high - low || Infinity) / 4;
  return [Math.max(nodes.min, low - margin), Math.min(nodes.max, high + margin)];
}

/** `count` evenly spaced points over a range, by default the bulk of the levels. */
export function evenGrid(nodes: Nodes, [from, to] = bulkOf(nodes), count = 41): number[] {
  const grid: number[] = [];
  for (let point = 0; point < count - 1; point++) grid.push(from + ((to - from) * point) / (count - 1));
  return [...grid, to];
}

/** The nodes at `spacing`, unless they are that far apart already. */
export function coarsen(nodes: Nodes, spacing: number, tick = levelTick(nodes)): Nodes {
  return spacing > tick ? rebin(nodes, spacing) : nodes;
}
