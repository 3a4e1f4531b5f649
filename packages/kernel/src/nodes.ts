/** A lattice holds Σw·yᵖ for p = 0 … 4. */
export const POWERS = 5;

/** A lattice's occupied nodes, lowest first: weighted pseudo-observations that stand in for the rows. */
export interface Nodes {
  spacing: number;
  levels: Float64Array;
  /** `sums[POWERS * node + p]` is Σw·yᵖ at `levels[node]`. */
  sums: Float64Array;
  /** Σw at each node over the rows whose y is not zero. Unchanged quotes say little about a variance. */
  nonZero: Float64Array;
  /** Σw and Σw² over all rows. */
  weight: number;
  squaredWeight: number;
  /** The range of the rows' own levels. Nodes may lie up to one spacing outside it. */
  min: number;
  max: number;
}

/** Zeroed arrays for up to `count` nodes, cut from one buffer because allocating is slow. */
export function roomForNodes(count: number): Pick<Nodes, 'levels' | 'sums' | 'nonZero'> {
  const store = new Float64Array((POWERS + 2) * count);
  return {
    levels: store.subarray(0, count),
    nonZero: store.subarray(count, 2 * count),
    sums: store.subarray(2 * count),
  };
}

/** The same sums, binned linearly onto `origin + k·spacing`: fewer nodes for a fit to loop over. O(nodes). */
export function rebin(nodes: Nodes, spacing: number, origin = nodes.min): Nodes {
  const count = nodes.levels.length;
  const most = Math.min(2 * count, Math.ceil((nodes.max - nodes.min + 2 * nodes.spacing) / spacing) + 3);
  const { levels, sums, nonZero } = roomForNodes(most);
  let size = 0;
  let lastCell = NaN;
  for (let node = 0; node < count; node++) {
    const position = (nodes.levels[node] - origin) / spacing;
    const cell = Math.floor(position + 1e-9);
    const upper = position - cell > 1e-9 ? position - cell : 0;
    if (cell !== lastCell) {
      if (cell !== lastCell + 1) levels[size++] = origin + cell * spacing;
      levels[size++] = origin + (cell + 1) * spacing;
      lastCell = cell;
    }
    for (let power = 0, at = (size - 2) * POWERS; power < POWERS; power++, at++) {
      const sum = nodes.sums[node * POWERS + power];
      sums[at] += sum * (1 - upper);
      sums[at + POWERS] += sum * upper;
    }
    nonZero[size - 2] += nodes.nonZero[node] * (1 - upper);
    nonZero[size - 1] += nodes.nonZero[node] * upper;
  }
  return {
    ...nodes,
    spacing,
    levels: levels.subarray(0, size),
    sums: sums.subarray(0, size * POWERS),
    nonZero: nonZero.subarray(0, size),
  };
}

/** How many of the ascending `levels` lie below `limit`. */
export function countBelow(levels: Float64Array, limit: number): number {
  let low = 0;
  for (let high = levels.length; low < high;) {
    const middle = (low + high) >> 1;
    if (levels[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
