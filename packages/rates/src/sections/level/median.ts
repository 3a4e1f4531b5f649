import type { Nodes } from '@driftline/kernel';

/** The middle value, or the upper of two, by Hoare's selection. It reorders them, the smaller first. O(n) on average. */
export function selectMiddle(values: Float64Array): number {
  const middle = values.length >> 1;
  for (let left = 0, right = values.length - 1; left < right;) {
    const pivot = values[middle];
    let up = left;
    let down = right;
    while (up <= down) {
      while (values[up] < pivot) up++;
      while (values[down] > pivot) down--;
      if (up > down) break;
      const held = values[up];
      values[up++] = values[down];
      values[down--] = held;
    }
    if (down < middle) left = up;
    if (up > middle) right = down;
  }
  return values[middle];
}

export function medianOf(values: Float64Array): number {
  const copy = values.slice();
  const middle = copy.length >> 1;
  const above = selectMiddle(copy);
  if (copy.length % 2 === 1) return above;
  let below = copy[0];
  for (let index = 1; index < middle; index++) if (copy[index] > below) below = copy[index];
  return (below + above) / 2;
}

/** Levels in rising order, with their weights. */
export type Masses = Pick<Nodes, 'levels' | 'sums' | 'weight'>;

/**
 * The weighted median of several lattices together: exact when every level lies on a node, as quoted rates do,
 * and otherwise within one spacing. O(nodes).
 */
export function medianOfNodes(parts: Masses[]): number {
  const total = parts.reduce((sum, { weight }) => sum + weight, 0);
  const next = parts.map(() => 0);
  const levelOf = (part: number): number => parts[part].levels[next[part]] ?? Infinity;
  let passed = 0;
  let below: number | undefined;
  for (;;) {
    let part = 0;
    for (let other = 1; other < parts.length; other++) if (levelOf(other) < levelOf(part)) part = other;
    const level = levelOf(part);
    passed += parts[part].sums[0][next[part]++];
    // With half the weight on each side, the median lies midway between two nodes.
    if (passed >= total * (0.5 - 1e-12)) below ??= level;
    // A node's level is a product, which turns 5.34 into 5.340000000000001.
    if (!(passed <= total * (0.5 + 1e-12))) return Number((((below ?? level) + level) / 2).toPrecision(15));
  }
}
