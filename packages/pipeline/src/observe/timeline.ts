import { DAY } from '@driftline/core';
import { formatTime, type Tick } from '@driftline/schema';
import { type Clock, slotOf } from './clock.ts';
import { type ObservationBatch, reject, repeats } from './observation.ts';

const YEAR = 365 * DAY;
/** A publisher with a wrong clock sends more than one tick, and accepting them would make all later ones late. */
const VAST_LEAP_FOLLOWERS = { intraday: 100, fixings: 5 };

export interface TimelineState {
  /** The latest accepted tick. */
  last: Tick | null;
  /** A tick past the gap limit, or the very first, waiting for later ones to vouch for its time; then those. */
  held: Tick[];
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
    const waiting = held.at(-1);
    if (tick.time === waiting?.time) {
      if (repeats(tick, waiting)) rejectRepeat(batch, tick);
      else held[held.length - 1] = tick;
      return;
    }
    if (waiting && !nearLast && tick.time >= waiting.time - maxGap) {
      const vast = last !== null && held[0].time - last.time > Math.max(YEAR, 10 * maxGap);
      const followers = vast ? VAST_LEAP_FOLLOWERS[intraday ? 'intraday' : 'fixings'] : 1;
      if (held.push(tick) > followers) this.#release(batch);
      return;
    }
    for (const each of held.splice(0))
      reject(batch, each, 'future', `the feed went back to ${formatTime(tick.time)}`);
    if (nearLast) this.#accept(tick, batch);
    else held.push(tick);
  }

  /** Nothing more will follow a lone held tick, so its leap decides: a closure's length is believed, years are not. */
  end(batch: ObservationBatch): void {
    const { held } = this.#state;
    while (held.length) {
      const { last } = this.#state;
      const believed =
        !last || held.length > 1 || held[0].time - last.time <= 10 * Math.max(this.#clock.maxGap, DAY);
      if (believed) this.#release(batch);
      else
        reject(batch, held.pop() as Tick, 'future', `it ends the input, long after ${formatTime(last.time)}`);
    }
  }

  #release(batch: ObservationBatch): void {
    const [first, ...followers] = this.#state.held.splice(0);
    this.#accept(first, batch);
    for (const tick of followers) this.push(tick, batch);
  }

  #accept(tick: Tick, batch: ObservationBatch): void {
    this.#state.last = tick;
    this.#next(tick, batch);
  }
}

export function rejectRepeat(batch: ObservationBatch, tick: Tick): void {
  reject(batch, tick, 'duplicate', 'it repeats the latest tick');
}
