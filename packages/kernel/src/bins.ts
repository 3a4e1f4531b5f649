import { countBelow } from '@driftline/numerics';
import { addRow, cellAt, CELLS, CHANNELS, type Page, PAGE_SIZE, pageAt, upperShare } from './cells.ts';
import { blankNodes, type Nodes, type Totals } from './nodes.ts';
import { type PageList, union, within } from './page-list.ts';
import { append, coarsened, Draft, interleaved, open, RECORD, type Run } from './records.ts';
import { ratioOf, spacingAt } from './spacing.ts';

/** Room left for new nodes, so that the few rows that follow a merge seldom need more. */
const SPARE = 32 * RECORD;

const NO_RECORDS: Float64Array = new Float64Array(0);
const drafts = { gathered: new Draft(), ours: new Draft(), theirs: new Draft(), sum: new Draft() };
/** Where a node was last found in any lattice, by the low bits of its number. A hint is checked before it is used. */
const HINTS = 4096;
const hints = new Int32Array(HINTS);

/** A lattice's storage: a record for each occupied node, in order, and the list of the pages that they lie in. */
export class Bins implements PageList {
  rung: number;
  pages: number[] = [];
  #inverse: number;
  #records = NO_RECORDS;
  #end = 0;

  constructor(rung: number) {
    this.rung = rung;
    this.#inverse = 1 / spacingAt(rung);
  }

  get nodeCount(): number {
    return this.#end / RECORD;
  }

  /** Adds one row, even if its page is one too many. O(1) on a node used lately, and O(nodes) on a new one. */
  add(level: number, value: number, weight: number): void {
    const position = level * this.#inverse;
    const cell = cellAt(position);
    const upper = upperShare(position, cell) * weight;
    const end = this.#end;
    const at = this.#find(cell);
    // A node that was there already vouches for its page, unless it only closed the one before.
    if (this.#end > end || (cell & (CELLS - 1)) === 0) this.#list(pageAt(position));
    addRow(this.#records, at + 1, weight - upper, value);
    if (upper === 0) return;
    const above = at + RECORD;
    if (above === this.#end || this.#records[above] !== cell + 1) this.#insert(above, cell + 1);
    addRow(this.#records, above + 1, upper, value);
  }

  /** Takes in other bins, at the finest rung that is no finer than either's and keeps to the budget. O(nodes). */
  merge(other: Bins, budget: number): void {
    this.#absorb(other, { records: other.#records, end: other.#end }, budget);
  }

  /** As `merge`, for whole pages at this rung, in any order. */
  addPages(pages: Page[], budget: number): void {
    const ordered = pages.toSorted((a, b) => a[0] - b[0]);
    const records = drafts.gathered.holding(pages.length * (CELLS + 1) * RECORD);
    let end = 0;
    for (const [page, sums] of ordered)
      for (let cell = 0, from = 0; cell <= CELLS; cell++, from += CHANNELS)
        if (sums[from] !== 0) end = append(records, end, page * CELLS + cell, sums, from, 1);
    this.#absorb({ rung: this.rung, pages: ordered.map(([page]) => page) }, { records, end }, budget);
  }

  scale(factor: number): void {
    const records = this.#records;
    for (let at = 0; at < this.#end; at += RECORD)
      for (let channel = 1; channel < RECORD; channel++) records[at + channel] *= factor;
  }

  /** The nodes that hold weight. */
  toNodes(totals: Totals): Nodes {
    const [records, end, spacing] = [this.#records, this.#end, spacingAt(this.rung)];
    let count = 0;
    for (let at = 0; at < end; at += RECORD) if (records[at + 1] !== 0) count++;
    const nodes = blankNodes(count, spacing, totals);
    const { levels, sums, nonZero } = nodes;
    const [weights, values, squares, cubes, fourths] = sums;
    for (let at = 0, node = 0; at < end; at += RECORD) {
      if (records[at + 1] === 0) continue;
      levels[node] = records[at] * spacing;
      weights[node] = records[at + 1];
      values[node] = records[at + 2];
      squares[node] = records[at + 3];
      cubes[node] = records[at + 4];
      fourths[node] = records[at + 5];
      nonZero[node++] = Math.max(records[at + 1] - records[at + 6], 0);
    }
    return nodes;
  }

  toPages(): Page<number[]>[] {
    const records = this.#records;
    let at = 0;
    return this.pages.map((page) => {
      const sums = new Array<number>(PAGE_SIZE).fill(0);
      for (; at < this.#end && records[at] <= (page + 1) * CELLS; at += RECORD)
        for (let channel = 0; channel < CHANNELS; channel++)
          sums[(records[at] - page * CELLS) * CHANNELS + channel] = records[at + 1 + channel];
      return [page, sums];
    });
  }

  /** The position of a node's record, which is added if new. */
  #find(node: number): number {
    const records = this.#records;
    const hint = hints[node & (HINTS - 1)];
    if (hint < this.#end && records[hint] === node) return hint;
    const at = RECORD * countBelow(records, node, this.nodeCount, RECORD);
    if (at === this.#end || records[at] !== node) this.#insert(at, node);
    hints[node & (HINTS - 1)] = at;
    return at;
  }

  #insert(at: number, node: number): void {
    if (this.#end === this.#records.length) {
      const larger = new Float64Array(2 * this.#end + SPARE);
      larger.set(this.#records);
      this.#records = larger;
    }
    const records = this.#records;
    if (at < this.#end) records.copyWithin(at + RECORD, at, this.#end);
    open(records, at, node);
    this.#end += RECORD;
  }

  #list(page: number): void {
    const { pages } = this;
    let at = pages.length;
    while (at > 0 && pages[at - 1] > page) at--;
    if (at > 0 && pages[at - 1] === page) return;
    for (let index = pages.length; index > at; index--) pages[index] = pages[index - 1];
    pages[at] = page;
  }

  #absorb(list: PageList, added: Run, budget: number): void {
    const { rung, pages } = within(union(this, list), budget);
    const ours = coarsened({ records: this.#records, end: this.#end }, ratioOf(rung, this.rung), drafts.ours);
    const theirs = coarsened(added, ratioOf(rung, list.rung), drafts.theirs);
    const { records, end } = ours.end === 0 ? theirs : interleaved(ours, theirs, drafts.sum);
    if (end > this.#records.length) this.#records = new Float64Array(end + SPARE);
    this.#records.set(records.subarray(0, end));
    this.#end = end;
    this.rung = rung;
    this.pages = pages;
    this.#inverse = 1 / spacingAt(rung);
  }
}
