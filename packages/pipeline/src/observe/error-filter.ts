import { MINUTE } from '@driftline/core';
import type { Tick } from '@driftline/schema';
import { type Clock, orderOf, SLOW } from './clock.ts';
import {
  grossError,
  isNear,
  isZeroOrShifted,
  learnMove,
  type MoveScale,
  newScale,
  outlierSize,
  scaleOf,
} from './error-marks.ts';
import { type ObservationBatch, reject, type Stage } from './observation.ts';

/** The longest run of gross errors. A longer one is a new level, or a new unit. */
const LONGEST_RUN = { sure: 60, possible: 2 };

export interface ErrorFilterState {
  /** The rate of the latest tick that was passed on, and its time. */
  level: number | null;
  time: number | null;
  /** The ticks since, which are errors if the rate comes back. */
  suspects: Tick[];
  scale: MoveScale;
}

export function newErrorFilterState(): ErrorFilterState {
  return { level: null, time: null, suspects: [], scale: newScale() };
}

/**
 * Rejects an excursion that bears the mark of an error, once the rate has come two thirds of the way back.
 * In any series the mark is a zero or a shifted decimal point. Among quotes it is also a spike: an outlier, twice as
 * large again for each print after its second, or for each five minutes after its first five.
 */
export class ErrorFilter implements Stage {
  readonly #state: ErrorFilterState;
  readonly #clock: Clock;
  readonly #next: Stage;

  constructor(state: ErrorFilterState, clock: Clock, next: Stage) {
    this.#state = state;
    this.#clock = clock;
    this.#next = next;
  }

  /** A symbol's first tick has no earlier neighbour, so its `opening` ticks stand in for one. */
  open(opening: Tick[]): void {
    const rates = opening.map(({ rate }) => rate);
    const { scale, level } = scaleOf(rates);
    const first = this.#clock.fixings ? rates[0] : scaleOf(rates.slice(0, 3)).level;
    this.#state.scale = scale;
    this.#state.level = rates.length > 2 && grossError(first, level, scale) ? level : first;
  }

  push(tick: Tick, batch: ObservationBatch): void {
    if (this.#isRoutine(tick)) this.#accept(tick, batch);
    else this.#judge(tick, batch);
  }

  /** Whether a tick is in order and too near the level for either mark, as nearly all are. It allocates nothing. */
  #isRoutine({ time, rate }: Tick): boolean {
    const state = this.#state;
    const { level } = state;
    if (level === null || state.time === null || time < state.time || state.suspects.length > 0) return false;
    return (
      isNear(rate, level) &&
      (this.#clock.fixings || Math.abs(rate - level) <= outlierSize(state.scale, level))
    );
  }

  #judge(tick: Tick, batch: ObservationBatch): void {
    const state = this.#state;
    const { suspects, time } = state;
    const level = state.level ?? tick.rate;
    if (time !== null && tick.time < time && this.#order(tick.time) < this.#order(time)) {
      return this.#next.push(tick, batch);
    }
    if (suspects.length === 0) {
      if (this.#mayBeError(tick, tick.time, level)) suspects.push(tick);
      else this.#accept(tick, batch);
      return;
    }
    const place = this.#order(tick.time);
    if (place <= this.#order(suspects[suspects.length - 1].time)) {
      // It corrects a suspect or comes between them, so all are judged again.
      const others = suspects.splice(0).filter((each) => this.#order(each.time) !== place);
      for (const each of [...others, tick].sort((a, b) => a.time - b.time)) this.push(each, batch);
    } else if (Math.abs(tick.rate - level) < Math.abs(suspects[0].rate - level) / 3) {
      if (this.#mayBeError(undefined, tick.time, level))
        this.#reject(batch, `between ${level} and ${tick.rate}`);
      else this.#believe(batch);
      this.push(tick, batch);
    } else if (this.#mayBeError(tick, tick.time, level)) suspects.push(tick);
    else {
      this.#believe(batch);
      this.push(tick, batch);
    }
  }

  /** With no later neighbour, only a sure error is rejected. */
  end(batch: ObservationBatch): void {
    const state = this.#state;
    while (state.suspects.length > 0) {
      const { suspects, level, scale } = state;
      if (grossError(suspects[0].rate, level as number, scale) === 'sure')
        this.#reject(batch, `after ${level}, at the end`);
      else this.#believe(batch);
    }
  }

  /** Whether the suspects, and `further` after them, would be errors if the rate were back at `level` by `until`. */
  #mayBeError(further: Tick | undefined, until: number, level: number): boolean {
    const { suspects, scale } = this.#state;
    const first = suspects.length ? suspects[0] : (further as Tick);
    const length = suspects.length + (further ? 1 : 0);
    const gross = grossError(first.rate, level, scale);
    if (gross && length <= LONGEST_RUN[gross] && isZeroOrShifted((further ?? first).rate, level)) return true;
    const [size, least] = [Math.abs(first.rate - level), outlierSize(scale, level)];
    if (this.#clock.fixings || size <= least) return false;
    const duration = until - first.time;
    return duration < SLOW && size > least * 2 ** Math.max(length - 2, duration / (5 * MINUTE) - 1, 0);
  }

  /** Takes the first suspect for a jump, and judges the others from there. */
  #believe(batch: ObservationBatch): void {
    const [jump, ...later] = this.#state.suspects.splice(0);
    this.#accept(jump, batch);
    for (const tick of later) this.push(tick, batch);
  }

  #reject(batch: ObservationBatch, place: string): void {
    for (const tick of this.#state.suspects.splice(0)) rejectError(batch, tick, place);
  }

  #accept(tick: Tick, batch: ObservationBatch): void {
    const state = this.#state;
    learnMove(state.scale, state.level ?? tick.rate, tick.rate);
    state.level = tick.rate;
    state.time = tick.time;
    this.#next.push(tick, batch);
  }

  #order(time: number): number {
    return orderOf(time, this.#clock);
  }
}

export function rejectError(batch: Pick<ObservationBatch, 'rejects'>, tick: Tick, place: string): void {
  reject(batch, tick, 'bad-print', `${tick.rate} stands out ${place}; --keep-prints keeps such values`);
}
