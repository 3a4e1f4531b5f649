import { DAY } from '@driftline/core';
import { formatTime, type Tick } from '@driftline/schema';
import { type Clock, slotOf } from './clock.ts';
import { type ObservationBatch, reject, repeats } from './observation.ts';

export interface TimelineState {
  /** The latest accepted tick. */
  last: Tick | null;
  /** A tick past the gap limit, or the very first, waiting for the next to show whether its time is right. */
  held: Tick | null;
}

/** Passes on the ticks whose times make sense, in order; rejects late, repeated and far-future ones. */
export class Timeline {
  readonly #state: TimelineState;
  readonly #clock: Clock;
  readonly #next: (tick: Tick, batch: ObservationBatch) => void;

  constructor(state: TimelineState, clock: Clock, next: (tick: Tick, batch: ObservationBatch) => void) {
    this.#state = state;
    this.#clock = clock;
    this.#next = next;
  }

  push(tick: Tick, batch: ObservationBatch): void {
    const state = this.#state;
    const { last, held } = state;
    const { maxGap, intraday } = this.#clock;

    if (last && (tick.time <= last.time || !intraday)) {
      const behind = slotOf(last.time, this.#clock) - slotOf(tick.time, this.#clock);
      if (behind > 0) return reject(batch, tick, 'late', `the feed has reached ${formatTime(last.time)}`);
      if (behind === 0) {
        if ((tick.time === last.time || !intraday) && repeats(tick, last)) return rejectRepeat(batch, tick);
        // An intraday step takes its latest tick, so one that was overtaken has nothing to add.
        return intraday && tick.time < last.time ? undefined : this.#accept(tick, batch);
      }
    }

    const nearLast = last !== null && tick.time - last.time <= maxGap;
    if (held) {
      if (tick.time === held.time) {
        if (repeats(tick, held)) rejectRepeat(batch, tick);
        else state.held = tick;
        return;
      }
      state.held = null;
      if (!nearLast && tick.time >= held.time - maxGap) {
        this.#accept(held, batch);
        return this.push(tick, batch);
      }
      reject(batch, held, 'future', `the next tick went back to ${formatTime(tick.time)}`);
    }
    if (nearLast) this.#accept(tick, batch);
    else state.held = tick;
  }

  /** Nothing will follow a held tick, so its leap decides: a closure's length is believed, years are not. */
  end(batch: ObservationBatch): void {
    const { last, held } = this.#state;
    if (!held) return;
    this.#state.held = null;
    if (!last || held.time - last.time <= Math.max(10 * this.#clock.maxGap, 10 * DAY))
      this.#accept(held, batch);
    else reject(batch, held, 'future', `it ends the input, long after ${formatTime(last.time)}`);
  }

  #accept(tick: Tick, batch: ObservationBatch): void {
    this.#state.last = tick;
    this.#next(tick, batch);
  }
}

export function rejectRepeat(batch: ObservationBatch, tick: Tick): void {
  reject(batch, tick, 'duplicate', 'it repeats the latest tick');
}
