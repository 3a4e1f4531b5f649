/** Cells in a page: a power of two. A page also holds the node that closes its last cell, so a cell never spans two pages. */
export const CELLS = 32;
/** A node's sums: Σw·yᵖ for p = 0 … 4, then the weight of the rows whose y is zero. */
export const CHANNELS = 6;
export const PAGE_SIZE = (CELLS + 1) * CHANNELS;

/** A page in full: `CHANNELS` sums for each of its nodes, occupied or not. */
export type Page<Sums = Float64Array> = [page: number, sums: Sums];

/**
 * How near a node, in cells, a position is taken to be on it: 5.33 × 100 is not quite 533 in floating point. The
 * second term bounds the rounding of the position itself, which is most of the error at the finest spacings.
 */
function snapAt(position: number): number {
  return 1e-6 + 1e-15 * Math.abs(position);
}

/** The node at or below a position, which is a level over the spacing. */
export function cellAt(position: number): number {
  return Math.floor(position + snapAt(position));
}

export function pageAt(position: number): number {
  return Math.floor(cellAt(position) / CELLS);
}

/** The share of a row that linear binning gives to the node above `cell`. */
export function upperShare(position: number, cell: number): number {
  return position - cell < snapAt(position) ? 0 : position - cell;
}

/** Adds a row to the node whose sums start at `at`. */
export function addRow(sums: Float64Array, at: number, weight: number, y: number): void {
  if (y === 0) sums[at + 5] += weight;
  let term = weight;
  sums[at] += term;
  sums[at + 1] += term *= y;
  sums[at + 2] += term *= y;
  sums[at + 3] += term *= y;
  sums[at + 4] += term * y;
}
