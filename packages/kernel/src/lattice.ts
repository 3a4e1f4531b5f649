import { asColumns, checkBatch, type MergeableEstimator } from '@driftline/core';
import { foldRows, SNAP } from './fold-rows.ts';
import { type Nodes, roomForNodes } from './nodes.ts';
import { CELLS, CHANNELS, PAGE_SIZE, Pages } from './pages.ts';
import { rungBelow, spacingAt } from './spacing.ts';

export interface LatticeOptions {
  /** The most pages, of 32 cells each, before the spacing coarsens. The default, 64, gives 400–2,048 cells. */
  pages?: number;
  /** No spacing finer than about this is needed. Set it to a 64th of a known bandwidth. */
  finest?: number;
}

export interface LatticeSnapshot {
  rung: number;
  weight: number;
  squaredWeight: number;
  range: [min: number, max: number] | null;
  pages: [page: number, sums: number[]][];
}

/** Room left for later rows, so that the storage seldom has to grow. */
const SPARE_PAGES = 8;
/** The finest spacing as a share of the largest level, so that node numbers stay exact integers. */
const PRECISION = 1e-13;

/**
 * Rows (level x, value y) binned linearly onto nodes kδ, as the sums Σw·yᵖ for p = 0 … 4. Kernel estimates and
 * moment conditions at any bandwidth or parameter are then sums over nodes, not over rows.
 *
 * δ is the finest spacing of a decimal ladder at which the rows fit in `pages` pages. It depends on the set of
 * rows alone, so merges are exact, no range is needed in advance, and a wild level costs one page, not
 * resolution. O(1) a row, and the fold allocates nothing per row.
 */
export class Lattice implements MergeableEstimator<[level: number, value: number], Nodes, LatticeSnapshot> {
  readonly #budget: number;
  #rung: number;
  #pages = new Pages();
  #weight = 0;
  #squaredWeight = 0;
  #min = Infinity;
  #max = -Infinity;

  constructor({ pages = 64, finest = 0 }: LatticeOptions = {}) {
    if (!(pages >= 2)) throw new RangeError(`a lattice needs at least 2 pages, not ${pages}`);
    this.#budget = pages;
    this.#rung = rungBelow(finest);
  }

  update(level: number, value: number): void {
    this.updateBatch(asColumns<[number, number]>([level, value]));
  }

  updateBatch([levels, values]: [Float64Array, Float64Array], weights?: Float64Array): void {
    this.#measure(levels, values, weights);
    if (levels.length === 0) return;
    if (this.#pages.offsets.size === 0) this.#startAtLowerBound(levels);
    for (let row = 0; row < levels.length;) {
      row = foldRows(
        this.#pages,
        { levels, values, weights, spacing: spacingAt(this.#rung), budget: this.#budget },
        row,
      );
      this.#keepBudget();
    }
  }

  merge(later: Lattice): void {
    if (later.#pages.offsets.size === 0) return;
    const expected = later.#pages.offsets.size + SPARE_PAGES;
    this.#coarsenTo(later.#rung, expected);
    if (this.#pages.offsets.size === 0) this.#pages = new Pages(expected);
    this.#pages.add(later.#pages, Math.round(spacingAt(this.#rung) / spacingAt(later.#rung)));
    this.#keepBudget();
    this.#weight += later.#weight;
    this.#squaredWeight += later.#squaredWeight;
    this.#min = Math.min(this.#min, later.#min);
    this.#max = Math.max(this.#max, later.#max);
  }

  decay(factor: number): void {
    const { sums } = this.#pages;
    for (let index = 0; index < sums.length; index++) sums[index] *= factor;
    this.#weight *= factor;
    this.#squaredWeight *= factor * factor;
  }

  read(): Nodes {
    const spacing = spacingAt(this.#rung);
    const source = this.#pages.sums;
    const { levels, sums, nonZero } = roomForNodes(this.#pages.occupied());
    let size = 0;
    let lastNode = NaN;
    for (const [page, offset] of this.#pages.inOrder()) {
      for (let cell = 0, from = offset; cell <= CELLS; cell++, from += CHANNELS) {
        if (source[from] === 0) continue;
        // A page's closing node is also the next page's first.
        const node = page * CELLS + cell;
        if (node !== lastNode) levels[size++] = node * spacing;
        lastNode = node;
        sums[0][size - 1] += source[from];
        sums[1][size - 1] += source[from + 1];
        sums[2][size - 1] += source[from + 2];
        sums[3][size - 1] += source[from + 3];
        sums[4][size - 1] += source[from + 4];
        nonZero[size - 1] += Math.max(source[from] - source[from + 5], 0);
      }
    }
    return {
      spacing,
      levels: levels.subarray(0, size),
      sums: sums.map((byNode) => byNode.subarray(0, size)),
      nonZero: nonZero.subarray(0, size),
      weight: this.#weight,
      squaredWeight: this.#squaredWeight,
      min: size ? this.#min : 0,
      max: size ? this.#max : 0,
    };
  }

  snapshot(): LatticeSnapshot {
    const { offsets, sums } = this.#pages;
    return {
      rung: this.#rung,
      weight: this.#weight,
      squaredWeight: this.#squaredWeight,
      range: offsets.size ? [this.#min, this.#max] : null,
      pages: [...offsets].map(([page, offset]) => [page, [...sums.subarray(offset, offset + PAGE_SIZE)]]),
    };
  }

  restore(snapshot: LatticeSnapshot): void {
    this.#rung = snapshot.rung;
    this.#weight = snapshot.weight;
    this.#squaredWeight = snapshot.squaredWeight;
    [this.#min, this.#max] = snapshot.range ?? [Infinity, -Infinity];
    this.#pages = new Pages(snapshot.pages.length);
    for (const [page, sums] of snapshot.pages) this.#pages.sums.set(sums, this.#pages.offsetOf(page));
  }

  /** Checks a batch, and takes in its range and weights. */
  #measure(levels: Float64Array, values: Float64Array, weights?: Float64Array): void {
    let min = this.#min;
    let max = this.#max;
    let total = 0;
    for (let row = 0; row < levels.length; row++) {
      const level = levels[row];
      if (level < min) min = level;
      if (level > max) max = level;
      total += level + values[row];
    }
    // A finite total vouches for every number in it, and saves two passes.
    if (weights || values.length !== levels.length || !Number.isFinite(total))
      checkBatch([levels, values], weights);
    if (levels.length === 0) return;
    this.#min = min;
    this.#max = max;
    this.#weight += weights?.reduce((sum, w) => sum + w, 0) ?? levels.length;
    this.#squaredWeight += weights?.reduce((sum, w) => sum + w * w, 0) ?? levels.length;
    this.#coarsenTo(rungBelow(PRECISION * Math.max(-min, max)));
  }

  /** Skips the rungs at which even a sample of the levels overflows the budget. The result is the same, sooner. */
  #startAtLowerBound(levels: Float64Array): void {
    const size = Math.min(levels.length, 3 * this.#budget);
    const sample = new Float64Array(size);
    for (let index = 0; index < size; index++)
      sample[index] = levels[Math.floor((index * levels.length) / size)];
    sample.sort();
    for (; ; this.#rung++) {
      const inverse = 1 / spacingAt(this.#rung);
      let pages = 0;
      for (let index = 0, last = NaN; index < size && pages <= this.#budget; index++) {
        const page = Math.floor((sample[index] * inverse + SNAP) / CELLS);
        if (page !== last) pages++;
        last = page;
      }
      if (pages > this.#budget) continue;
      this.#pages = new Pages(Math.min(pages + SPARE_PAGES, this.#budget + 1));
      return;
    }
  }

  #keepBudget(): void {
    while (this.#pages.offsets.size > this.#budget) this.#coarsenTo(this.#rung + 1);
  }

  #coarsenTo(rung: number, expected?: number): void {
    if (rung <= this.#rung) return;
    const finer = this.#pages;
    if (finer.offsets.size > 0) {
      this.#pages = new Pages(expected ?? finer.offsets.size);
      this.#pages.add(finer, Math.round(spacingAt(rung) / spacingAt(this.#rung)));
      finer.release();
    }
    this.#rung = rung;
  }
}
