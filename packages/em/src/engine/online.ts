import { asColumns, type Estimator, isFailure } from '@driftline/core';
import { dot, sumOf } from '@driftline/numerics';
import { bestAscent } from './batch.ts';
import { checkCount, checkData, type EmData, type EmModel, expected } from './model.ts';
import { addTally, emptyTally, type OnlineFit, readTally, readUnstarted, type Tally } from './tally.ts';

export interface OnlineOptions {
  /**
   * `stepwise` (the default; Cappé and Moulines) takes each E-step at parameters that follow the latest rows.
   * `incremental` (Neal and Hinton) takes it at the estimate itself, and redoes it before a block is let go.
   */
  mode?: 'stepwise' | 'incremental';
  /** Rows to an E-step. Default 128, or a sixteenth of the half-life if that is less. */
  blockSize?: number;
  /** How many of the latest blocks are held. A batch fit to the first so many starts the run. Default 32. */
  blocks?: number;
  /** Rows after which a row's weight has halved. Default: never. */
  halfLife?: number;
}

interface Block extends Tally {
  /** The model's fields, then the weights. */
  columns: number[][];
}

export interface OnlineSnapshot {
  /** Blocks completed so far. */
  count: number;
  held: Block[];
  /** The rows of the block being filled, as in `Block`. */
  pending: number[][];
  /** The blocks no longer held, weighted as of the last of them. */
  released: Tally;
  /** Null until a batch fit has succeeded. `mean` is the stepwise average of one row's statistics. */
  run: { anchor: number[]; params: number[]; mean: number[] } | null;
}

/** The stepwise gain is (a block's share of all weight) to this power; any in (½, 1] converges. */
const GAIN_POWER = 0.6;
const START_OPTIONS = { tolerance: 1e-8, maxIterations: 200 };

/**
 * EM in one pass and constant memory. In both modes the estimate comes from the M-step of all blocks' expected statistics,
 * which for `stepwise` is Polyak's average. If that M-step fails, the run starts again from the held rows.
 * Rows that are let go while there is no fit are not counted.
 */
export class OnlineEm implements Estimator<number[], OnlineFit, OnlineSnapshot> {
  readonly #model: EmModel;
  readonly #options: Required<OnlineOptions>;
  #state: OnlineSnapshot;

  constructor(model: EmModel, options: OnlineOptions = {}) {
    const { mode = 'stepwise', blocks = 32, halfLife = Infinity } = options;
    const { blockSize = Math.min(128, Math.ceil(halfLife / 16)) } = options;
    if (!['stepwise', 'incremental'].includes(mode)) throw new RangeError(`there is no mode ${mode}`);
    if (!(halfLife > 0)) throw new RangeError(`halfLife must be above zero, not ${halfLife}`);
    checkCount('blockSize', blockSize);
    checkCount('blocks', blocks);
    this.#model = model;
    this.#options = { mode, blockSize, blocks, halfLife };
    this.#state = { count: 0, held: [], pending: this.#noRows(), released: emptyTally(model), run: null };
  }

  update(...row: number[]): void {
    this.updateBatch(asColumns(row));
  }

  updateBatch(columns: Float64Array[], weights?: Float64Array): void {
    checkData(this.#model, { columns, weights });
    for (let row = 0; row < columns[0].length; row++) {
      if (weights?.[row] === 0) continue;
      const { pending } = this.#state;
      for (let field = 0; field < columns.length; field++) pending[field].push(columns[field][row]);
      if (pending[columns.length].push(weights ? weights[row] : 1) === this.#options.blockSize)
        this.#takeBlock();
    }
  }

  /**
   * Goes over the held blocks once more, replacing each one's contribution and taking an M-step after each. While all
   * rows are held, repeated calls converge on the batch maximum.
   */
  refine(): void {
    if (!this.#state.run) this.#start();
    this.#state.held.forEach((block, index) => {
      this.#expect(block, index);
      this.#maximise(this.#total().sums);
    });
  }

  read(): OnlineFit {
    const { run, pending, count } = this.#state;
    if (!run) return readUnstarted(this.#model, this.#heldRows());
    const total = this.#total();
    addTally(total, this.#blockOf(pending), this.#kept(pending[0].length));
    return readTally(this.#model, total, this.#heldRows(), { anchor: run.anchor, block: count });
  }

  snapshot(): OnlineSnapshot {
    return structuredClone(this.#state);
  }

  restore(snapshot: OnlineSnapshot): void {
    this.#state = structuredClone(snapshot);
  }

  #takeBlock(): void {
    const { mode, blocks, blockSize } = this.#options;
    const state = this.#state;
    const block = this.#blockOf(state.pending);
    state.pending = this.#noRows();
    state.count++;
    if (state.held.push(block) > blocks) {
      if (mode === 'incremental') this.#expect(state.held[0], 0);
      const [oldest] = state.held.splice(0, 1);
      if (state.run) addTally(state.released, oldest, this.#kept(blockSize));
    }
    if (!state.run) {
      if (state.count % blocks === 0) this.#start();
      return;
    }

    const total = this.#total();
    if (!this.#maximise(total.sums)) {
      state.run = null;
      state.released = emptyTally(this.#model);
    } else if (mode === 'stepwise') {
      const gain = (block.weight / total.weight) ** GAIN_POWER;
      state.run.mean = state.run.mean.map((mean, at) => mean + gain * (block.sums[at] / block.weight - mean));
      this.#maximise(state.run.mean);
    }
  }

  #start(): void {
    const state = this.#state;
    const fit = bestAscent(this.#model, this.#heldRows(), START_OPTIONS);
    if (isFailure(fit) || state.held.length === 0) return;
    state.run = { anchor: fit.run.anchor, params: fit.params, mean: [] };
    state.held.forEach((block, index) => this.#expect(block, index));
    const { sums, weight } = this.#total();
    state.run.mean = sums.map((sum) => sum / weight);
  }

  /** Moves the parameters to the M-step of `sums`, if it has an answer. */
  #maximise(sums: number[]): boolean {
    const { run, count } = this.#state;
    if (!run) return false;
    const params = this.#model.maximise(sums, { anchor: run.anchor, block: count });
    if (isFailure(params) || !params.every(Number.isFinite)) return false;
    run.params = params;
    return true;
  }

  /** Replaces a block's contribution by its E-step at the current parameters. `index` is its place among those held. */
  #expect(block: Block, index: number): void {
    const { run, count, held } = this.#state;
    if (!run) return;
    block.takenAt = run.params.map((value) => value * block.weight);
    const at = { anchor: run.anchor, block: count - held.length + index };
    block.sums = expected(this.#model, run.params, dataOf(block.columns), at).sums;
  }

  #blockOf(columns: number[][]): Block {
    const weights = columns[columns.length - 1];
    const totals = { weight: sumOf(weights), squaredWeight: dot(weights, weights) };
    const block = { columns, ...emptyTally(this.#model), ...totals };
    this.#expect(block, this.#state.held.length);
    return block;
  }

  /** All completed blocks. They are added afresh, so replacing one leaves no rounding error behind. */
  #total(): Tally {
    const { released, held } = this.#state;
    const total = { ...released, sums: [...released.sums], takenAt: [...released.takenAt] };
    for (const block of held) addTally(total, block, this.#kept(this.#options.blockSize));
    return total;
  }

  #kept(rows: number): number {
    return Math.exp((-Math.LN2 * rows) / this.#options.halfLife);
  }

  #heldRows(): EmData {
    const { held, pending } = this.#state;
    const columns = pending.map((column, field) =>
      held.flatMap((each) => each.columns[field]).concat(column),
    );
    const last = columns.length - 1;
    columns[last] = columns[last].map((weight, row, all) => weight * this.#kept(all.length - 1 - row));
    return dataOf(columns);
  }

  #noRows(): number[][] {
    return Array.from({ length: this.#model.fields.length + 1 }, () => []);
  }
}

function dataOf(columns: number[][]): EmData {
  const arrays = columns.map((column) => new Float64Array(column));
  return { columns: arrays.slice(0, -1), weights: arrays.at(-1) };
}
