import { asColumns, checkBatch, type MergeableEstimator } from '@driftline/core';
import { Bins } from './bins.ts';
import { type Page, pageAt } from './cells.ts';
import { type Batch, foldRows } from './fold-rows.ts';
import type { Nodes, Totals } from './nodes.ts';
import { within } from './page-list.ts';
import { rungBelow, spacingAt } from './spacing.ts';

/** How fine a `Lattice` may be. */
export interface LatticeOptions {
  /** The most pages, of 32 cells each, before the spacing coarsens. The default, 64, gives 400–2,048 cells. */
  pages?: number;
  /** No spacing finer than about this is needed. Set it to a 64th of a known bandwidth. */
  finest?: number;
}

/** A `Lattice` as plain data. */
export interface LatticeSnapshot {
  rung: number;
  weight: number;
  squaredWeight: number;
  range: [min: number, max: number] | null;
  pages: Page<number[]>[];
}

/** A batch is folded on whole pages if it has this many rows, and more than the nodes that it is then merged with. */
const LONG_BATCH = 128;
/** The finest spacing as a share of the largest level, so that node numbers stay exact integers. */
const PRECISION = 1e-13;

/**
 * Rows (level x, value y) binned linearly onto nodes kδ, as the sums Σw·yᵖ for p = 0 … 4. Kernel estimates and
 * moment conditions at any bandwidth or parameter are then sums over nodes, not over rows.
 *
 * δ is the finest spacing of a decimal ladder at which the rows fit in `pages` pages. It depends on the set of
 * rows alone, so merges are exact, no range is needed in advance, and a wild level costs one page, not
 * resolution. Only occupied nodes are held. O(1) a row; a merge and a read are O(nodes).
 */
export class Lattice implements MergeableEstimator<[level: number, value: number], Nodes, LatticeSnapshot> {
  readonly #budget: number;
  #bins: Bins;
  #totals: Totals = { weight: 0, squaredWeight: 0, min: Infinity, max: -Infinity };

  constructor({ pages = 64, finest = 0 }: LatticeOptions = {}) {
    if (!(pages >= 2)) throw new RangeError(`a lattice needs at least 2 pages, not ${pages}`);
    if (!(finest < Infinity)) throw new RangeError(`the finest spacing is ${finest}`);
    this.#budget = pages;
    this.#bins = new Bins(rungBelow(finest));
  }

  update(level: number, value: number): void {
    if (!Number.isFinite(level) || !Number.isFinite(value)) checkBatch(asColumns([level, value]));
    this.#cover(level, level, 1, 1);
    this.#add(level, value, 1);
  }

  updateBatch([levels, values]: [Float64Array, Float64Array], weights?: Float64Array): void {
    this.#measure({ levels, values, weights });
    if (levels.length < Math.max(LONG_BATCH, this.#bins.nodeCount)) {
      for (let row = 0; row < levels.length; row++)
        this.#add(levels[row], values[row], weights ? weights[row] : 1);
      return;
    }
    if (this.#bins.pages.length === 0) this.#coarsenTo(leastRung(levels, this.#bins.rung, this.#budget));
    for (let row = 0; row < levels.length;)
      row = foldRows(this.#bins, { levels, values, weights }, row, this.#budget);
  }

  merge(later: Lattice): void {
    if (later.#bins.pages.length === 0) return;
    this.#bins.merge(later.#bins, this.#budget);
    const { min, max, weight, squaredWeight } = later.#totals;
    this.#cover(min, max, weight, squaredWeight);
  }

  decay(factor: number): void {
    this.#bins.scale(factor);
    this.#totals.weight *= factor;
    this.#totals.squaredWeight *= factor * factor;
  }

  read(): Nodes {
    return this.#bins.toNodes(this.#totals);
  }

  snapshot(): LatticeSnapshot {
    const pages = this.#bins.toPages();
    const { weight, squaredWeight, min, max } = this.#totals;
    return { rung: this.#bins.rung, weight, squaredWeight, range: pages.length ? [min, max] : null, pages };
  }

  restore({ rung, weight, squaredWeight, range, pages }: LatticeSnapshot): void {
    this.#bins = new Bins(rung);
    const typed = pages.map(([page, sums]): Page => [page, Float64Array.from(sums)]);
    this.#bins.addPages(typed, this.#budget);
    const [min, max] = range ?? [Infinity, -Infinity];
    this.#totals = { weight, squaredWeight, min, max };
  }

  #add(level: number, value: number, weight: number): void {
    this.#bins.add(level, value, weight);
    if (this.#bins.pages.length > this.#budget) this.#coarsenTo(this.#bins.rung + 1);
  }

  /** Checks a batch, and takes in its range and weights. */
  #measure({ levels, values, weights }: Batch): void {
    let { min, max } = this.#totals;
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
    const weight = weights?.reduce((sum, w) => sum + w, 0) ?? levels.length;
    this.#cover(min, max, weight, weights?.reduce((sum, w) => sum + w * w, 0) ?? levels.length);
  }

  #cover(min: number, max: number, weight: number, squaredWeight: number): void {
    const totals = this.#totals;
    totals.weight += weight;
    totals.squaredWeight += squaredWeight;
    if (min >= totals.min && max <= totals.max) return;
    totals.min = Math.min(totals.min, min);
    totals.max = Math.max(totals.max, max);
    this.#coarsenTo(rungBelow(PRECISION * Math.max(-min, max)));
  }

  #coarsenTo(rung: number): void {
    if (rung > this.#bins.rung) this.#bins.merge(new Bins(rung), this.#budget);
  }
}

/** Skips the rungs at which even a sample of the levels overflows the budget. The result is the same, sooner. */
function leastRung(levels: Float64Array, rung: number, budget: number): number {
  const size = Math.min(levels.length, 3 * budget);
  const inverse = 1 / spacingAt(rung);
  const sample = new Float64Array(size);
  for (let index = 0; index < size; index++)
    sample[index] = pageAt(levels[Math.floor((index * levels.length) / size)] * inverse);
  return within({ rung, pages: [...new Set(sample.sort())] }, budget).rung;
}
