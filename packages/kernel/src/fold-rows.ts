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

/** Where recent pages are, by the low bits of their numbers: quicker than the pages' own map. Reset by each fold. */
const SLOTS = 128;
const cachedPage = new Float64Array(SLOTS);
const cachedOffset = new Int32Array(SLOTS);

/**
 * A lattice's hot loop, which allocates nothing per row. Folds from row `from`, and returns the next row to fold: it
 * stops short of a row whose new page has moved the storage or overflowed the budget.
 */
export function foldRows(
  pages: Pages,
  { levels, values, weights, spacing, budget }: Batch,
  from: number,
): number {
  const { sums } = pages;
  const inverse = 1 / spacing;
  const end = levels.length;
  cachedPage.fill(NaN);
  for (let row = from; row < end; row++) {
    const position = levels[row] * inverse;
    const cell = Math.floor(position + SNAP);
    const page = Math.floor(cell / CELLS);
    const slot = page & (SLOTS - 1);
    if (cachedPage[slot] !== page) {
      cachedPage[slot] = page;
      cachedOffset[slot] = pages.offsetOf(page);
      if (pages.sums !== sums || pages.offsets.size > budget) return row;
    }
    const at = cachedOffset[slot] + (cell & (CELLS - 1)) * CHANNELS;
    const weight = weights ? weights[row] : 1;
    const y = values[row];
    // Products in place of branches, which quotes would make unpredictable.
    const counted = +(y !== 0);
    let upper = (position - cell) * weight * +(position - cell >= SNAP);
    let lower = weight - upper;
    sums[at + 5] += lower * counted;
    sums[at] += lower;
    sums[at + 1] += lower *= y;
    sums[at + 2] += lower *= y;
    sums[at + 3] += lower *= y;
    sums[at + 4] += lower * y;
    sums[at + 11] += upper * counted;
    sums[at + 6] += upper;
    sums[at + 7] += upper *= y;
    sums[at + 8] += upper *= y;
    sums[at + 9] += upper *= y;
    sums[at + 10] += upper * y;
  }
  return end;
}
