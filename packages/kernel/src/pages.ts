/** A node's sums: the powers of y, then the weight of the rows whose y is zero. */
export const CHANNELS = 6;

/** Cells in a page: a power of two. A page also holds the node that closes its last cell, so a cell never spans two pages. */
export const CELLS = 32;
export const PAGE_SIZE = (CELLS + 1) * CHANNELS;

const NOTHING: Float64Array = new Float64Array(0);
/** Zeroed storage that some pages have given up. Allocating it afresh costs more than folding a thousand rows. */
let spare = NOTHING;

/** Sparse storage for a lattice: one array of sums, cut into pages that exist only where rows fell. */
export class Pages {
  /** Page number → position in `sums`. */
  readonly offsets = new Map<number, number>();
  sums: Float64Array;

  constructor(expected = 0) {
    const reusable =
      expected > 0 && spare.length >= expected * PAGE_SIZE && spare.length <= 2 * expected * PAGE_SIZE;
    this.sums = reusable ? spare : expected > 0 ? new Float64Array(expected * PAGE_SIZE) : NOTHING;
    if (reusable) spare = NOTHING;
  }

  /** The position of a page, which is added if new. That may replace `sums`. */
  offsetOf(page: number): number {
    let offset = this.offsets.get(page);
    if (offset !== undefined) return offset;
    offset = this.offsets.size * PAGE_SIZE;
    this.offsets.set(page, offset);
    if (offset === this.sums.length) {
      const larger = new Float64Array(2 * offset + PAGE_SIZE);
      larger.set(this.sums);
      this.sums = larger;
    }
    return offset;
  }

  /** Adds `finer`, whose spacing is ours divided by the whole number `ratio`. Exact: hat functions nest. */
  add(finer: Pages, ratio: number): void {
    const source = finer.sums;
    for (const [finePage, from] of finer.offsets) {
      const page = Math.floor(finePage / ratio);
      const offset = this.offsetOf(page);
      const sums = this.sums;
      if (ratio === 1) {
        for (let index = 0; index < PAGE_SIZE; index++) sums[offset + index] += source[from + index];
        continue;
      }
      const firstNode = (finePage - page * ratio) * CELLS;
      for (let node = 0; node <= CELLS; node++) {
        if (source[from + node * CHANNELS] === 0) continue;
        const position = (firstNode + node) / ratio;
        const cell = Math.min(Math.floor(position), CELLS - 1);
        const upper = position - cell;
        for (let channel = 0, at = offset + cell * CHANNELS; channel < CHANNELS; channel++, at++) {
          const sum = source[from + node * CHANNELS + channel];
          sums[at] += sum * (1 - upper);
          sums[at + CHANNELS] += sum * upper;
        }
      }
    }
  }

  /** Hands the storage on for reuse. These pages must not be used again. */
  release(): void {
    spare = this.sums.fill(0, 0, this.offsets.size * PAGE_SIZE);
    this.sums = NOTHING;
  }

  /** How many nodes hold weight; one that closes a page may count twice. */
  occupied(): number {
    const { sums } = this;
    let count = 0;
    for (let at = 0, end = this.offsets.size * PAGE_SIZE; at < end; at += CHANNELS)
      count += +(sums[at] !== 0);
    return count;
  }

  /** Pages by number, each with its position. */
  inOrder(): [page: number, offset: number][] {
    return [...this.offsets].sort((a, b) => a[0] - b[0]);
  }
}
