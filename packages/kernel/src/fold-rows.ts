import { CELLS, CHANNELS, type Pages } from './pages.ts';

/** A level this close to a node, in cells, is on it: 5.33 × 100 is not quite 533 in floating point. */
export const SNAP = 1e-6;

export interface Batch {
  levels: Float64Array;
  values: Float64Array;
  weights?: Float64Array;
  spacing: number;
  /** The most pages. */
  budget: number;
}

// V8 folds a module's private constants into the loop, but reloads imported and exported ones.
const [PAGE_CELLS, PAGE_BITS, STRIDE, ON_NODE] = [CELLS, Math.log2(CELLS), CHANNELS, SNAP];

/** Where recent pages are, by the low bits of their numbers: quicker than the pages' own map. Reset by each fold. */
const SLOTS = 128;
const cachedFirstCell = new Float64Array(SLOTS);
const cachedOffset = new Int32Array(SLOTS);

/**
 * Folds a batch from row `from` into the pages, and returns the next row to fold: it stops short of a row whose
 * new page overflows the budget.
 */
export function foldRows(pages: Pages, batch: Batch, from: number): number {
  const { levels, spacing, budget } = batch;
  cachedFirstCell.fill(NaN);
  for (let row = from; row < levels.length; row = foldCached(pages.sums, batch, row)) {
    const page = Math.floor(Math.floor(levels[row] * (1 / spacing) + SNAP) / CELLS);
    cachedFirstCell[page & (SLOTS - 1)] = page * CELLS;
    cachedOffset[page & (SLOTS - 1)] = pages.offsetOf(page);
    if (pages.offsets.size > budget) return row;
  }
  return levels.length;
}

/** The hot loop, up to the first row whose page is not cached. It allocates nothing and calls nothing. */
function foldCached(sums: Float64Array, { levels, values, weights, spacing }: Batch, from: number): number {
  const inverse = 1 / spacing;
  const end = levels.length;
  for (let row = from; row < end; row++) {
    const position = levels[row] * inverse;
    const cell = Math.floor(position + ON_NODE);
    const within = cell & (PAGE_CELLS - 1);
    const slot = (cell >> PAGE_BITS) & (SLOTS - 1);
    if (cachedFirstCell[slot] !== cell - within) return row;
    const at = (cachedOffset[slot] + within * STRIDE) & 0xfffffff; // the mask spares the checks for overflow
    const weight = weights ? weights[row] : 1;
    const y = values[row];
    let lower = weight;
    if (position - cell >= ON_NODE) {
      let upper = (position - cell) * weight;
      lower -= upper;
      if (y === 0) sums[at + 11] += upper;
      sums[at + 6] += upper;
      sums[at + 7] += upper *= y;
      sums[at + 8] += upper *= y;
      sums[at + 9] += upper *= y;
      sums[at + 10] += upper * y;
    }
    if (y === 0) sums[at + 5] += lower;
    sums[at] += lower;
    sums[at + 1] += lower *= y;
    sums[at + 2] += lower *= y;
    sums[at + 3] += lower *= y;
    sums[at + 4] += lower * y;
  }
  return end;
}
