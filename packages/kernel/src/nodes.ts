/** What is known of the rows as a whole. */
export interface Totals {
  /** Σw and Σw² over all rows. */
  weight: number;
  squaredWeight: number;
  /** The range of the rows' own levels. Nodes may lie up to one spacing outside it. */
  min: number;
  max: number;
}

/** A lattice's occupied nodes, lowest first: weighted pseudo-observations that stand in for the rows. */
export interface Nodes extends Totals {
  spacing: number;
  levels: Float64Array;
  /** One array for each power p from 0 to 4: `sums[p][node]` is Σw·yᵖ at `levels[node]`. */
  sums: readonly Float64Array[];
  /** Σw at each node over the rows whose y is not zero. Unchanged quotes say little about a variance. */
  nonZero: Float64Array;
}

/** `count` nodes whose arrays are yet to be filled. They are cut from one buffer, because allocating is slow. */
export function blankNodes(count: number, spacing: number, totals: Totals): Nodes {
  const bytes = count * Float64Array.BYTES_PER_ELEMENT;
  const buffer = new ArrayBuffer(7 * bytes);
  const array = (index: number): Float64Array => new Float64Array(buffer, index * bytes, count);
  const [sums, levels, nonZero] = [[0, 1, 2, 3, 4].map(array), array(5), array(6)];
  const { weight, squaredWeight } = totals;
  const [min, max] = count > 0 ? [totals.min, totals.max] : [0, 0];
  return { spacing, levels, sums, nonZero, weight, squaredWeight, min, max };
}

/** Σw·yᵖ over all rows. O(nodes). */
export function totalOf({ sums }: Pick<Nodes, 'sums'>, power: number): number {
  const byNode = sums[power];
  let total = 0;
  for (let node = 0; node < byNode.length; node++) total += byNode[node];
  return total;
}

/** The same sums, binned linearly onto `min + k·spacing`: fewer nodes for a fit to loop over. O(nodes). */
export function rebin(nodes: Nodes, spacing: number): Nodes {
  const { levels: fine, nonZero, min } = nodes;
  const inverse = 1 / spacing;
  const cellOf = (level: number): number => Math.floor((level - min) * inverse + 1e-9);
  let count = 0;
  for (let node = 0, last = -Infinity; node < fine.length; node++) {
    const cell = cellOf(fine[node]);
    count += Math.min(cell - last, 2);
    last = cell;
  }
  const coarse = blankNodes(count, spacing, nodes);
  const [from0, from1, from2, from3, from4] = nodes.sums;
  const [to0, to1, to2, to3, to4] = coarse.sums;
  for (let node = 0, last = -Infinity, at = -2; node < fine.length; node++) {
    const cell = cellOf(fine[node]);
    if (cell !== last) {
      at += Math.min(cell - last, 2) | 0;
      coarse.levels[at] = min + cell * spacing;
      coarse.levels[at + 1] = min + (cell + 1) * spacing;
      last = cell;
    }
    const beyond = (fine[node] - min) * inverse - cell;
    const upper = beyond > 1e-9 ? beyond : 0;
    share(to0, at, from0[node], upper);
    share(to1, at, from1[node], upper);
    share(to2, at, from2[node], upper);
    share(to3, at, from3[node], upper);
    share(to4, at, from4[node], upper);
    share(coarse.nonZero, at, nonZero[node], upper);
  }
  return coarse;
}

function share(sums: Float64Array, lower: number, sum: number, upper: number): void {
  sums[lower] += sum * (1 - upper);
  sums[lower + 1] += sum * upper;
}
