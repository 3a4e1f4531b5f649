import type { Restorable } from '@driftline/core';
import { type ChainSnapshot, ScaleChain } from '@driftline/em';
import { trueMove } from '../../features/true-move.ts';
import type { Filter, Step } from '../../section.ts';

interface Snapshot {
  chain: ChainSnapshot;
  rate: number | null;
  since: number;
}

/** The chain over a symbol's one-step moves, with the time at which its state began. It carries on across a gap. */
class MoveChain implements Restorable<Snapshot> {
  readonly chain: ScaleChain;
  since: number;
  #rate: number | null;

  /** It is a copy of `original`, if there is one. */
  constructor(original?: MoveChain) {
    this.chain = original?.chain.copy() ?? new ScaleChain();
    this.since = original?.since ?? 0;
    this.#rate = original ? original.#rate : null;
  }

  /** Null if no move ends at the step. */
  moveTo({ rate, run }: Step): number | null {
    return run > 0 && this.#rate !== null ? trueMove(this.#rate, rate) : null;
  }

  update(step: Step): void {
    const { chain } = this;
    const [move, state] = [this.moveTo(step), chain.state];
    if (move !== null) chain.update(move);
    if (this.#rate === null || chain.state !== state) this.since = step.time;
    this.#rate = step.rate;
  }

  snapshot(): Snapshot {
    return { chain: this.chain.snapshot(), rate: this.#rate, since: this.since };
  }

  restore({ chain, rate, since }: Snapshot): void {
    this.chain.restore(chain);
    this.#rate = rate;
    this.since = since;
  }
}

/** Its columns are the probabilities that a row's move was stressed, and that it was a jump. */
export const chainFilter: Filter<MoveChain> = {
  name: 'chain',
  create: () => new MoveChain(),
  copy: (state) => new MoveChain(state),
  update: (state, step) => state.update(step),
  columns: {
    count: 2,
    of(state, step) {
      const move = state.moveTo(step);
      return move ? state.chain.attribute(move).slice(1) : [0, 0];
    },
  },
};
