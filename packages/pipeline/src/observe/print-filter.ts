import { MINUTE } from '@driftline/core';
import type { Tick } from '@driftline/schema';
import { type ObservationBatch, reject } from './observation.ts';

/** A print is far when it moves this many typical moves. A slow feed leaves time for a real spike, so it needs more. */
const FAR = 8;
const FAR_WHEN_SLOW = 30;
const SLOW_STEP = 5 * MINUTE;
/** Until the typical move is known, far is this share of the level. */
const FAR_AT_FIRST = 0.1;
/** Its neighbours agree when they are closer to each other than this share of its move. */
const AGREEMENT = 1 / 3;
/** Milliseconds too few to show that a move stays. */
const MOMENT = 10_000;
/** A wild print, such as an empty book's zero, is ten times as far and moves a third of the level. It may repeat. */
const LONGEST_WILD_RUN = 10;
/** The third largest of the first non-zero moves starts the typical move; an average with this memory follows it. */
const FIRST_MOVES = 9;
const MEMORY = 50;

export interface PrintFilterState {
  /** The first prints, until there are three. */
  opening: Tick[];
  previous: number | null;
  /** A far print or a run of wild ones, waiting for the next to show whether the move stays. */
  suspects: Tick[];
  firstMoves: number[];
  /** The mean size of recent non-zero moves; 0 until known. */
  typical: number;
}

/** Rejects a lone intraday print far from two neighbours that agree. Only far prints wait for the next tick. */
export class PrintFilter {
  readonly #state: PrintFilterState;
  readonly #slow: boolean;
  readonly #next: (tick: Tick, batch: ObservationBatch) => void;

  constructor(state: PrintFilterState, step: number, next: (tick: Tick, batch: ObservationBatch) => void) {
    this.#state = state;
    this.#slow = step > SLOW_STEP;
    this.#next = next;
  }

  push(tick: Tick, batch: ObservationBatch): void {
    const { opening, suspects, previous } = this.#state;
    if (previous === null) {
      if (opening.push(tick) === 3) this.#open(batch);
      return;
    }
    if (suspects.length === 0) {
      if (this.#isFar(tick, previous)) suspects.push(tick);
      else this.#accept(tick, batch);
    } else if (Math.abs(tick.rate - previous) < AGREEMENT * Math.abs(suspects[0].rate - previous)) {
      this.#rejectSuspects(batch, `between ${previous} and ${tick.rate}`);
      this.push(tick, batch);
    } else if (this.#settlesNothing(tick)) suspects.push(tick);
    else {
      const [jump, ...later] = suspects.splice(0);
      this.#accept(jump, batch);
      for (const each of [...later, tick]) this.push(each, batch);
    }
  }

  /** With no later neighbour, a far print is believed and a wild one is not. */
  end(batch: ObservationBatch): void {
    const { opening, suspects, previous } = this.#state;
    if (suspects.length === 1 && this.#isWild(suspects[0]))
      this.#rejectSuspects(batch, `after ${previous}, at the end`);
    for (const tick of [...opening.splice(0), ...suspects.splice(0)]) this.#accept(tick, batch);
  }

  #rejectSuspects(batch: ObservationBatch, place: string): void {
    for (const tick of this.#state.suspects.splice(0)) {
      reject(batch, tick, 'bad-print', `${tick.rate} stands out ${place}; --keep-prints keeps such spikes`);
    }
  }

  /** A second print may be wrong too if it comes at once or agrees with neither side, and a wild one may be sent again. */
  #settlesNothing(tick: Tick): boolean {
    const { suspects } = this.#state;
    if (this.#slow || suspects.length === LONGEST_WILD_RUN) return false;
    const [first] = suspects;
    if (this.#isWild(first) && this.#isWild(tick)) return true;
    return suspects.length === 1 && (tick.time - first.time < MOMENT || this.#isFar(tick, first.rate));
  }

  #isWild({ rate }: Tick): boolean {
    const { previous, typical } = this.#state;
    const level = previous ?? rate;
    return typical > 0 && Math.abs(rate - level) > Math.max(Math.abs(level) / 3, 10 * FAR * typical);
  }

  /** The first print has no earlier neighbour, so the median of the first three stands in for one. */
  #open(batch: ObservationBatch): void {
    const opening = this.#state.opening.splice(0);
    this.#state.previous = opening.map(({ rate }) => rate).sort((a, b) => a - b)[1];
    for (const tick of opening) this.push(tick, batch);
  }

  #isFar({ rate }: Tick, level: number): boolean {
    return (
      Math.abs(rate - level) >
      ((this.#slow ? FAR_WHEN_SLOW : FAR) * this.#state.typical || FAR_AT_FIRST * Math.abs(level))
    );
  }

  #accept(tick: Tick, batch: ObservationBatch): void {
    const state = this.#state;
    const move = Math.abs(tick.rate - (state.previous ?? tick.rate));
    state.previous = tick.rate;
    // Mids of different quotes can differ by rounding alone; that is no move.
    if (move > 1e-12 * Math.abs(tick.rate)) {
      // A jump is clipped, so that it does not hide the bad prints after it.
      if (state.typical > 0) state.typical += (Math.min(move, FAR * state.typical) - state.typical) / MEMORY;
      else if (state.firstMoves.push(move) === FIRST_MOVES) {
        state.typical = state.firstMoves.splice(0).sort((a, b) => a - b)[FIRST_MOVES - 3];
      }
    }
    this.#next(tick, batch);
  }
}
