import type { Restorable, Rows } from '@driftline/core';
import type { Filter, Setup, Step } from './section.ts';

/** A filter's state is saved once in this many rows, so that a repair replays no more than that before its own row. */
export const CHECKPOINT_EVERY = 1024;

/** A filter's state, held one observation behind the window, because the latest may yet be corrected. */
export class FilterRun<State extends Restorable = Restorable> {
  readonly filter: Filter<State>;
  /** As of the observation before the latest. This is what is stored. */
  settled: State;
  /** By row number, the state before that row as JSON. */
  readonly checkpoints = new Map<number, string>();
  /** A copy that has taken the latest too, once an estimate has asked for it. */
  #ahead?: State;
  #latest?: Step;
  /** The state at the last repair, from which the next often goes on: history comes in order. */
  #rewound?: { row: number; state: string };
  readonly #setup: Setup;

  constructor(filter: Filter<State>, setup: Setup) {
    this.filter = filter;
    this.#setup = setup;
    this.settled = filter.create(setup);
  }

  /** Takes the observation whose number is `row`. */
  append(step: Step, row: number): void {
    if (this.#ahead) this.settled = this.#ahead;
    else if (this.#latest) this.filter.update?.(this.settled, this.#latest, this.#setup);
    this.replaceLast(step);
    if (row % CHECKPOINT_EVERY === 0 && row > 0 && this.filter.update)
      this.checkpoints.set(row, JSON.stringify(this.settled.snapshot()));
  }

  /** Goes back to where `rows` now end: from the checkpoint before that, or else afresh from the first row held. */
  rewind(rows: Rows): void {
    if (!this.filter.update) return;
    const base = Math.max(rows.start, rows.end - (rows.end % CHECKPOINT_EVERY));
    for (const row of this.checkpoints.keys()) if (row > base) this.checkpoints.delete(row);
    const nearer =
      this.#rewound && this.#rewound.row > base && this.#rewound.row <= rows.end ? this.#rewound : undefined;
    const { row: from, state } = nearer ?? { row: base, state: this.checkpoints.get(base) };
    this.settled = state ? this.#restored(JSON.parse(state)) : this.filter.create(this.#setup);
    this.#ahead = this.#latest = this.#rewound = undefined;
    for (let row = from; row < rows.end; row++) this.append(stepAt(rows, row, this.#setup), row);
    // Only a state that any replay would reach may stand in for one.
    if (rows.end > from && (state || from === 0))
      this.#rewound = { row: rows.end - 1, state: JSON.stringify(this.settled.snapshot()) };
    else this.#rewound = nearer;
  }

  /** Takes the latest observation again, or after `settled` has been restored. */
  replaceLast(step: Step): void {
    this.#latest = step;
    this.#ahead = undefined;
  }

  rebuilt(): void {
    this.filter.afterRebuild?.(this.settled);
  }

  /** As of the latest observation. */
  current(): State {
    if (!this.filter.update || !this.#latest) return this.settled;
    if (!this.#ahead) {
      const ahead = this.filter.copy?.(this.settled) ?? this.#restored(this.settled.snapshot());
      this.filter.update(ahead, this.#latest, this.#setup);
      this.#ahead = ahead;
    }
    return this.#ahead;
  }

  #restored(snapshot: unknown): State {
    const state = this.filter.create(this.#setup);
    state.restore(snapshot);
    return state;
  }
}

export function stepAt(rows: Rows, row: number, { basket }: Setup): Step {
  const members = basket?.members.map((_, index) => rows.at(row, 3 + index));
  return { time: rows.at(row, 0), rate: rows.at(row, 1), run: rows.at(row, 2), members };
}
