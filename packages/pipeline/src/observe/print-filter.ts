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
/** Non-zero moves whose median starts the typical move, and the memory of the average that follows it. */
const FIRST_MOVES = 5;
const MEMORY = 50;

export interface PrintFilterState {
  /** The first prints, until there are three. */
  opening: Tick[];
  previous: number | null;
  /** A far print, waiting for the next to show whether it stays. */
  suspect: Tick | null;
  firstMoves: number[];
  /** The mean size of recent non-zero moves; 0 until known. */
  typical: number;
}

/** Rejects a lone intraday print far from two neighbours that agree. Only far prints wait for the next tick. */
export class PrintFilter {
  readonly #state: PrintFilterState;
  readonly #far: number;
  readonly #next: (tick: Tick, batch: ObservationBatch) => void;

  constructor(state: PrintFilterState, step: number, next: (tick: Tick, batch: ObservationBatch) => void) {
    this.#state = state;
    this.#far = step > SLOW_STEP ? FAR_WHEN_SLOW : FAR;
    this.#next = next;
  }

  push(tick: Tick, batch: ObservationBatch): void {
    const state = this.#state;
    const { suspect, previous } = state;
    if (previous === null) {
      if (state.opening.push(tick) === 3) this.#open(batch);
      return;
    }
    if (suspect) {
      state.suspect = null;
      if (Math.abs(tick.rate - previous) < AGREEMENT * Math.abs(suspect.rate - previous)) {
        reject(
          batch,
          suspect,
          'bad-print',
          `${suspect.rate} lies alone between ${previous} and ${tick.rate}`,
        );
      } else this.#accept(suspect, batch);
    }
    if (this.#isFar(tick)) state.suspect = tick;
    else this.#accept(tick, batch);
  }

  /** With no second neighbour, a far print is believed unless it is out of all proportion to the level. */
  end(batch: ObservationBatch): void {
    const state = this.#state;
    for (const tick of state.opening.splice(0)) this.#accept(tick, batch);
    const { suspect, previous, typical } = state;
    if (!suspect || previous === null) return;
    state.suspect = null;
    const wild =
      typical > 0 && Math.abs(suspect.rate - previous) > Math.max(Math.abs(previous) / 2, 10 * FAR * typical);
    if (wild) reject(batch, suspect, 'bad-print', `${suspect.rate} ends the input, far from ${previous}`);
    else this.#accept(suspect, batch);
  }

  /** The first print has no earlier neighbour, so the median of the first three stands in for one. */
  #open(batch: ObservationBatch): void {
    const opening = this.#state.opening.splice(0);
    this.#state.previous = opening.map(({ rate }) => rate).sort((a, b) => a - b)[1];
    for (const tick of opening) this.push(tick, batch);
  }

  #isFar({ rate }: Tick): boolean {
    const level = this.#state.previous ?? rate;
    return Math.abs(rate - level) > (this.#far * this.#state.typical || FAR_AT_FIRST * Math.abs(level));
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
        state.typical = state.firstMoves.splice(0).sort((a, b) => a - b)[FIRST_MOVES >> 1];
      }
    }
    this.#next(tick, batch);
  }
}
