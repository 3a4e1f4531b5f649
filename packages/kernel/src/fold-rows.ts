import type { Bins } from './bins.ts';
import { addRow, cellAt, CELLS, CHANNELS, PAGE_SIZE, pageAt, upperShare } from './cells.ts';
import { spacingAt } from './spacing.ts';

export interface Batch {
  levels: Float64Array;
  values: Float64Array;
  weights?: Float64Array;
}

// V8 folds a module's private constants into the loop, but reloads imported and exported ones.
const [PAGE_CELLS, PAGE_BITS, STRIDE] = [CELLS, Math.log2(CELLS), CHANNELS];

/** Whole pages for every fold to work in, and to leave zeroed. Allocating them costs more than folding a thousand rows. */
const MOST_PAGES = 513;
const dense = new Float64Array(MOST_PAGES * PAGE_SIZE);

/** Where recent pages are, by the low bits of their numbers: quicker than a map. Reset by each fold. */
const SLOTS = 512;
const cachedFirstCell = new Float64Array(SLOTS);
const cachedOffset = new Int32Array(SLOTS);

/**
 * Adds a long batch from row `from`, on whole pages, where a row finds its nodes without a search. Returns the next
 * row to fold: it stops early once its pages overflow the budget, since the spacing must then change.
 */
export function foldRows(bins: Bins, batch: Batch, from: number, budget: number): number {
  const inverse = 1 / spacingAt(bins.rung);
  const offsets = new Map<number, number>();
  cachedFirstCell.fill(NaN);
  let next = from;
  while (next < batch.levels.length && offsets.size <= Math.min(budget, MOST_PAGES - 1)) {
    const page = pageAt(batch.levels[next] * inverse);
    const offset = offsets.get(page) ?? offsets.size * PAGE_SIZE;
    offsets.set(page, offset);
    cachedFirstCell[page & (SLOTS - 1)] = page * CELLS;
    cachedOffset[page & (SLOTS - 1)] = offset;
    next = foldCached(dense, batch, inverse, next);
  }
  bins.addPages(
    [...offsets].map(([page, at]) => [page, dense.subarray(at, at + PAGE_SIZE)]),
    budget,
  );
  dense.fill(0, 0, offsets.size * PAGE_SIZE);
  return next;
}

/** The hot loop, up to the first row whose page is not cached. It allocates nothing. */
function foldCached(
  sums: Float64Array,
  { levels, values, weights }: Batch,
  inverse: number,
  from: number,
): number {
  const end = levels.length;
  for (let row = from; row < end; row++) {
    const position = levels[row] * inverse;
    const cell = cellAt(position);
    const within = cell & (PAGE_CELLS - 1);
    const slot = (cell >> PAGE_BITS) & (SLOTS - 1);
    if (cachedFirstCell[slot] !== cell - within) return row;
    const at = (cachedOffset[slot] + within * STRIDE) & 0xfffffff; // the mask spares the checks for overflow
    const weight = weights ? weights[row] : 1;
    const upper = upperShare(position, cell) * weight;
    addRow(sums, at, weight - upper, values[row]);
    if (upper > 0) addRow(sums, at + STRIDE, upper, values[row]);
  }
  return end;
}
