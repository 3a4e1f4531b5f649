import type { Tick } from '@driftline/schema';
import { type Clock, learnSilence, slotOf } from './clock.ts';
import type { Observation, ObservationBatch } from './observation.ts';
import { type Calendar, countFixing, countStep, isYearAssumed, stepsPerYear } from './year.ts';

export interface SamplerState {
  /** The latest fixing, or the latest tick of the open intraday step. */
  latest: Tick | null;
  slot: number;
  run: number;
  calendar: Calendar;
  covariateNames: string[];
}

/** One observation per step: each fixing as it comes, or each intraday step's last tick once the step has closed. */
export class Sampler {
  /** Marks the observations that follow as due no estimate. */
  quiet = false;
  readonly #state: SamplerState;
  readonly #clock: Clock;
  readonly #stepsPerYear?: number;

  constructor(state: SamplerState, clock: Clock, pinnedStepsPerYear?: number) {
    this.#state = state;
    this.#clock = clock;
    this.#stepsPerYear = pinnedStepsPerYear;
  }

  push(tick: Tick, batch: ObservationBatch): void {
    const state = this.#state;
    const { latest } = state;
    const { intraday, maxGap } = this.#clock;
    const slot = slotOf(tick.time, this.#clock);
    const opens = latest === null || slot > state.slot;
    if (opens) {
      const silence = latest ? tick.time - latest.time : 0;
      if (latest && intraday) this.#close(latest, tick.time, silence <= maxGap ? slot : state.slot, batch);
      state.run = latest && silence <= maxGap ? state.run + 1 : 0;
      state.slot = slot;
      learnSilence(this.#clock, silence);
      if (intraday) countStep(state.calendar, tick.time, state.run > 0 ? 0 : silence);
      else countFixing(state.calendar, slot);
    }
    state.latest = tick;
    if (!intraday) batch.observations.push(this.#observation(tick, !opens));
  }

  end(batch: ObservationBatch): void {
    const { latest } = this.#state;
    if (latest && this.#clock.intraday) batch.observations.push(this.#observation(latest, false));
  }

  /** Closes the open step, and carries its rate through the empty steps before `nextSlot`. */
  #close(latest: Tick, nextTime: number, nextSlot: number, batch: ObservationBatch): void {
    const state = this.#state;
    let tick = latest;
    for (let slot = state.slot + 1; slot < nextSlot; slot++) {
      const time = slot * this.#clock.step;
      batch.observations.push(this.#observation(tick, false, time));
      tick = { symbol: latest.symbol, time, rate: latest.rate };
      state.run++;
      countStep(state.calendar, time, 0);
    }
    batch.observations.push(this.#observation(tick, false, nextTime));
  }

  #observation({ symbol, time, rate, covariates }: Tick, corrects: boolean, next?: number): Observation {
    const { run, calendar, covariateNames } = this.#state;
    const clock = this.#clock;
    return {
      symbol,
      time,
      rate,
      covariates,
      run,
      corrects,
      next,
      quiet: this.quiet,
      clock,
      covariateNames,
      stepsPerYear: this.#stepsPerYear ?? stepsPerYear(calendar, clock),
      yearAssumed: this.#stepsPerYear === undefined && isYearAssumed(calendar, clock),
    };
  }
}
