import type { Restorable } from '@driftline/core';
import type { Filter, Setup, Step } from './section.ts';

/** A filter's state, held one observation behind the window, because the latest may yet be corrected. */
export class FilterRun<State extends Restorable = Restorable> {
  readonly filter: Filter<State>;
  /** As of the observation before the latest. This is what is stored. */
  settled: State;
  /** A copy that has taken the latest too, once an estimate has asked for it. */
  #ahead?: State;
  /** While every step is read, the state that was last replaced is used again for the next copy. */
  #spare?: State;
  #latest?: Step;
  readonly #setup: Setup;

  constructor(filter: Filter<State>, setup: Setup) {
    this.filter = filter;
    this.#setup = setup;
    this.settled = filter.create(setup);
  }

  append(step: Step): void {
    this.#spare = this.#ahead && !this.filter.copy ? this.settled : undefined;
    if (this.#ahead) this.settled = this.#ahead;
    else if (this.#latest) this.filter.update?.(this.settled, this.#latest, this.#setup);
    this.replaceLast(step);
  }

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
      const ahead = this.filter.copy?.(this.settled) ?? this.#spare ?? this.filter.create(this.#setup);
      if (!this.filter.copy) ahead.restore(this.settled.snapshot());
      this.filter.update(ahead, this.#latest, this.#setup);
      this.#ahead = ahead;
    }
    return this.#ahead;
  }
}
