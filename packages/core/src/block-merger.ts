import type { Summary } from './estimator.ts';

/** Of the suffixes not needed soon, one in this many is kept; the rest are made again when their turn comes. */
const CHECKPOINT = 32;

/**
 * The merged summary of blocks `from` up to `to`, as both ends move forward, at amortised O(1) merges a block.
 *
 * The range is cut at a pivot: blocks before it are held as suffixes, which drop off the front, and blocks
 * after it as one growing prefix. The pivot is the multiple of the highest power of two in the range, so the
 * order of additions, and with it every bit of the result, depends on the range alone and not on earlier calls.
 */
export class BlockMerger<S extends Summary> {
  readonly #create: () => S;
  readonly #summarise: (block: number) => S;
  #pivot = NaN;
  #suffixes = new Map<number, S>();
  #prefix?: { to: number; summary: S };
  #latest?: { from: number; to: number; summary: S };

  constructor(create: () => S, summarise: (block: number) => S) {
    this.#create = create;
    this.#summarise = summarise;
  }

  /** The result is shared between calls: merge it, do not change it. */
  merged(from: number, to: number): S {
    if (this.#latest?.from === from && this.#latest.to === to) return this.#latest.summary;
    const pivot = pivotOf(from, to);
    if (pivot !== this.#pivot || !this.#prefix) {
      this.#pivot = pivot;
      this.#suffixes.clear();
      this.#prefix = { to: pivot, summary: this.#create() };
    }
    const prefix = this.#prefix;
    while (prefix.to < to) prefix.summary.merge(this.#summarise(prefix.to++));

    const summary = this.#create();
    const suffix = this.#suffix(from);
    if (suffix) summary.merge(suffix);
    summary.merge(prefix.summary);
    this.#latest = { from, to, summary };
    return summary;
  }

  #suffix(from: number): S | undefined {
    for (const block of this.#suffixes.keys()) if (block < from) this.#suffixes.delete(block);
    let block = from;
    while (block < this.#pivot && !this.#suffixes.has(block)) block++;
    let suffix = this.#suffixes.get(block);
    while (--block >= from) {
      const longer = this.#summarise(block);
      if (suffix) longer.merge(suffix);
      suffix = longer;
      if (block % CHECKPOINT === 0 || block - from < CHECKPOINT) this.#suffixes.set(block, suffix);
    }
    return suffix;
  }
}

function pivotOf(from: number, to: number): number {
  if (from === 0) return 0;
  let power = 1;
  while (to - (to % (2 * power)) >= from) power *= 2;
  return to - (to % power);
}
