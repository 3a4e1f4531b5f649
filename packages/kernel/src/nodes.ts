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

/** Zeroed arrays for `count` nodes, cut from one buffer because allocating is slow. */
export function roomForNodes(count: number): Pick<Nodes, 'levels' | 'sums' | 'nonZero'> {
  const bytes = count * Float64Array.BYTES_PER_ELEMENT;
  const buffer = new ArrayBuffer(7 * bytes);
  const array = (index: number): Float64Array => new Float64Array(buffer, index * bytes, count);
  return { sums: [0, 1, 2, 3, 4].map(array), levels: array(5), nonZero: array(6) };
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
  const levels: number[] = [];
  // By fine node: the lower of the two nodes that share it, and the share of the upper.
  const lowers: number[] = [];
  const shares: number[] = [];
  for (let node = 0, lastCell = NaN; node < nodes.levels.length; node++) {
    const position = (nodes.levels[node] - origin) / spacing;
    const cell = Math.floor(position + 1e-9);
    if (cell !== lastCell) {
      if (cell !== lastCell + 1) levels.push(origin + cell * spacing);
      levels.push(origin + (cell + 1) * spacing);
      lastCell = cell;
    }
    lowers.push(levels.length - 2);
    shares.push(position - cell > 1e-9 ? position - cell : 0);
  }
  const coarse = roomForNodes(levels.length);
  const spread = (from: Float64Array, to: Float64Array): void => {
    for (let node = 0; node < from.length; node++) {
      to[lowers[node]] += from[node] * (1 - shares[node]);
      to[lowers[node] + 1] += from[node] * shares[node];
    }
  };
  coarse.levels.set(levels);
  coarse.sums.forEach((to, power) => spread(nodes.sums[power], to));
  spread(nodes.nonZero, coarse.nonZero);
  return { ...nodes, ...coarse, spacing };
}

/** How many of `count` ascending numbers, which lie `stride` apart in their array, are below `limit`. */
export function countBelow(numbers: Float64Array, limit: number, count = numbers.length, stride = 1): number {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >> 1;
    if (numbers[middle * stride] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
