import type { Nodes } from '@driftline/kernel';

/**
 * The value of a given rank, by default the middle one or the upper of two, by Hoare's selection. It reorders the
 * values, the smaller first. O(n) on average.
 */
export function select(values: number[], rank = values.length >> 1): number {
  for (let left = 0, right = values.length - 1; left < right;) {
    const pivot = values[rank];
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
    if (down < rank) left = up;
    if (up > rank) right = down;
  }
  return values[rank];
}

/** The exact median. A guess at a range that holds it saves time, since only the values inside are then reordered. */
export function medianOf(values: Float64Array, low = -Infinity, high = Infinity): number {
  const inside: number[] = [];
  let below = 0;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value < low) below++;
    else if (value <= high) inside.push(value);
  }
  const lower = ((values.length - 1) >> 1) - below;
  const upper = (values.length >> 1) - below;
  if (lower < 0 || upper >= inside.length) return medianOf(values);
  return (select(inside, upper) + select(inside, lower)) / 2;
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
