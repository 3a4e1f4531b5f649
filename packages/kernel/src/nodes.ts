/** A lattice's occupied nodes, lowest first: weighted pseudo-observations that stand in for the rows. */
export interface Nodes {
  spacing: number;
  levels: Float64Array;
  /** One array for each power p from 0 to 4: `sums[p][node]` is Σw·yᵖ at `levels[node]`. */
  sums: readonly Float64Array[];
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
  const store = new Float64Array(7 * count);
  const [levels, nonZero, ...sums] = [0, 1, 2, 3, 4, 5, 6].map((at) =>
    store.subarray(at * count, (at + 1) * count),
  );
  return { levels, sums, nonZero };
}

/** Σw·yᵖ over all rows. O(nodes). */
export function totalOf({ sums }: Pick<Nodes, 'sums'>, power: number): number {
  const byNode = sums[power];
  let total = 0;
  for (let node = 0; node < byNode.length; node++) total += byNode[node];
  return total;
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
    for (let power = 0; power < sums.length; power++) {
      const sum = nodes.sums[power][node];
      sums[power][size - 2] += sum * (1 - upper);
      sums[power][size - 1] += sum * upper;
    }
    nonZero[size - 2] += nodes.nonZero[node] * (1 - upper);
    nonZero[size - 1] += nodes.nonZero[node] * upper;
  }
  return {
    ...nodes,
    spacing,
    levels: levels.subarray(0, size),
    sums: sums.map((byNode) => byNode.subarray(0, size)),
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
