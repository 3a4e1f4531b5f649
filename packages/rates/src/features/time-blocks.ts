import type { Summary } from '@driftline/core';
import type { Path } from '../path.ts';

/** The moves that end within one stretch of time. */
export interface Block {
  /** The stretch is [key, key + 1) × the block length. */
  key: number;
  moves: number;
  /** The level that the first move starts from: none of the block's moves has had an effect on it. */
  opening: number;
  /** The mean of the moves' starting levels, and their squared distances from it, summed. */
  level: number;
  levelSquares: number;
  /** Σ|move| and Σ move². */
  sizes: number;
  squares: number;
}

export interface TimeBlocksSnapshot {
  length: number;
  /** State format 1 has no `opening` or `sizes`. */
  blocks: (Omit<Block, 'opening' | 'sizes'> & Partial<Block>)[];
}

/**
 * Realised variance and mean level by stretch of time: what a lattice forgets, namely the order of the moves.
 *
 * The blocks' length doubles whenever there are too many, so the cost is bounded, and the blocks depend on the
 * window's rows alone. Under exponential forgetting they are unweighted, and cover the latest `horizon`.
 */
export class TimeBlocks implements Summary<TimeBlocksSnapshot> {
  /** Merged summaries share their blocks, so one is replaced and never changed. */
  blocks: Readonly<Block>[] = [];
  #length: number;
  readonly #horizon: number;
  readonly #most: number;

  /** Spans are in milliseconds. */
  constructor(shortest: number, horizon = Infinity, most = 128) {
    this.#length = shortest;
    this.#horizon = horizon;
    this.#most = most;
  }

  /** Of a block, in milliseconds. */
  get length(): number {
    return this.#length;
  }

  /** Adds the `steps`-step moves that end at `from` or later. Allocates one object a block. */
  add({ time, rate, run }: Path, from: number, steps: number): void {
    for (let row = Math.max(from, steps); row < rate.length;) {
      const key = Math.floor(time[row] / this.#length);
      const closes = (key + 1) * this.#length;
      const origin = rate[row];
      let moves = 0;
      let opening = 0;
      let gaps = 0;
      let squaredGaps = 0;
      let sizes = 0;
      let squares = 0;
      do {
        if (run[row] < steps) continue;
        const gap = rate[row - steps] - origin;
        const move = rate[row] - rate[row - steps];
        if (moves++ === 0) opening = rate[row - steps];
        gaps += gap;
        squaredGaps += gap * gap;
        sizes += Math.abs(move);
        squares += move * move;
      } while (++row < rate.length && time[row] < closes);
      if (moves === 0) continue;
      const levelSquares = squaredGaps - (gaps * gaps) / moves;
      this.#append(key, { key, moves, opening, level: origin + gaps / moves, levelSquares, sizes, squares });
      this.#keepBudget();
    }
  }

  merge(later: TimeBlocks): void {
    while (this.#length < later.#length) this.#coarsen();
    const ratio = this.#length / later.#length;
    for (const block of later.blocks) this.#append(Math.floor(block.key / ratio), block);
    this.#keepBudget();
  }

  decay(): void {
    // Old blocks leave by the horizon.
  }

  snapshot(): TimeBlocksSnapshot {
    return { length: this.#length, blocks: this.blocks.map((block) => ({ ...block })) };
  }

  restore({ length, blocks }: TimeBlocksSnapshot): void {
    this.#length = length;
    this.blocks = blocks.map(({ key, moves, level, levelSquares, squares, ...rest }) => {
      const { opening = level, sizes = Math.sqrt((2 / Math.PI) * squares * moves) } = rest;
      return { key, moves, opening, level, levelSquares, sizes, squares };
    });
  }

  #append(key: number, block: Block): void {
    const { blocks } = this;
    const last = blocks.length > 0 ? blocks[blocks.length - 1] : undefined;
    if (last?.key === key) blocks[blocks.length - 1] = joined(last, block);
    else blocks.push(key === block.key ? block : renumbered(block, key));
  }

  #keepBudget(): void {
    const oldest = (this.blocks.at(-1)?.key ?? 0) - this.#horizon / this.#length;
    while (this.blocks[0]?.key < oldest) this.blocks.shift();
    while (this.blocks.length > this.#most) this.#coarsen();
  }

  #coarsen(): void {
    const finer = this.blocks;
    this.blocks = [];
    this.#length *= 2;
    for (const block of finer) this.#append(Math.floor(block.key / 2), block);
  }
}

/** Spelt out, because a spread would be most of a merge's cost. */
function renumbered({ moves, opening, level, levelSquares, sizes, squares }: Block, key: number): Block {
  return { key, moves, opening, level, levelSquares, sizes, squares };
}

function joined(earlier: Block, later: Block): Block {
  const gap = later.level - earlier.level;
  const share = later.moves / (earlier.moves + later.moves);
  return {
    key: earlier.key,
    moves: earlier.moves + later.moves,
    opening: earlier.opening,
    level: earlier.level + gap * share,
    levelSquares: earlier.levelSquares + later.levelSquares + gap * gap * share * earlier.moves,
    sizes: earlier.sizes + later.sizes,
    squares: earlier.squares + later.squares,
  };
}
