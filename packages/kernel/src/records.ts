import { cellAt, CHANNELS, upperShare } from './cells.ts';

/** A node's record is its number, then its sums. Records lie end to end in one array, in the order of their nodes. */
export const RECORD = 1 + CHANNELS;

/** The records in an array up to `end`. */
export interface Run {
  records: Float64Array;
  end: number;
}

/** Reusable room in which records are laid out before their number is known. */
export class Draft {
  #records = new Float64Array(0);

  holding(length: number): Float64Array {
    if (this.#records.length < length) this.#records = new Float64Array(2 * length);
    return this.#records;
  }
}

/** Starts an empty record. */
export function open(records: Float64Array, at: number, node: number): void {
  records[at] = node;
  records[at + 1] =
    records[at + 2] =
    records[at + 3] =
    records[at + 4] =
    records[at + 5] =
    records[at + 6] =
      0;
}

/** Adds a share of the sums at `from` to `node`, which is one of the last two records or follows them. Returns the new end. */
export function append(
  records: Float64Array,
  end: number,
  node: number,
  source: Float64Array,
  from: number,
  share: number,
): number {
  const last = end > 0 ? records[end - RECORD] : -Infinity;
  const at = last < node ? end : last === node ? end - RECORD : end - 2 * RECORD;
  if (at === end) open(records, at, node);
  addSums(records, at, source, from, share);
  return at === end ? end + RECORD : end;
}

/**
 * Records binned at a spacing `ratio` times their own. Hat functions nest, so this equals binning their rows. It takes
 * one step, with the rows' own snap: rung by rung, a rounding error at a fine spacing would live on as a node of its own.
 */
export function coarsened(run: Run, ratio: number, draft: Draft): Run {
  if (ratio === 1) return run;
  const finer = run.records;
  const records = draft.holding(2 * run.end);
  let end = 0;
  for (let at = 0; at < run.end; at += RECORD) {
    const position = finer[at] / ratio;
    const cell = cellAt(position);
    const upper = upperShare(position, cell);
    end = append(records, end, cell, finer, at + 1, 1 - upper);
    if (upper > 0) end = append(records, end, cell + 1, finer, at + 1, upper);
  }
  return { records, end };
}

/** The sum of two runs at one spacing. */
export function interleaved(
  { records: ours, end: ourEnd }: Run,
  { records: theirs, end: theirEnd }: Run,
  draft: Draft,
): Run {
  const records = draft.holding(ourEnd + theirEnd);
  let [i, j, end] = [0, 0, 0];
  for (; i < ourEnd && j < theirEnd; end += RECORD) {
    const our = ours[i];
    const their = theirs[j];
    if (our < their) copy(records, end, ours, i);
    else copy(records, end, theirs, j);
    if (our === their) addSums(records, end, ours, i + 1, 1);
    if (our <= their) i += RECORD;
    if (their <= our) j += RECORD;
  }
  const rest = i < ourEnd ? ours.subarray(i, ourEnd) : theirs.subarray(j, theirEnd);
  records.set(rest, end);
  return { records, end: end + rest.length };
}

// These two are written out because V8 unrolls no loop.
function copy(records: Float64Array, at: number, source: Float64Array, from: number): void {
  records[at] = source[from];
  records[at + 1] = source[from + 1];
  records[at + 2] = source[from + 2];
  records[at + 3] = source[from + 3];
  records[at + 4] = source[from + 4];
  records[at + 5] = source[from + 5];
  records[at + 6] = source[from + 6];
}

function addSums(records: Float64Array, at: number, source: Float64Array, from: number, share: number): void {
  records[at + 1] += share * source[from];
  records[at + 2] += share * source[from + 1];
  records[at + 3] += share * source[from + 2];
  records[at + 4] += share * source[from + 3];
  records[at + 5] += share * source[from + 4];
  records[at + 6] += share * source[from + 5];
}
