import type { Tick } from '@driftline/schema';
import { type Clock, isGap, learnSilence, slotOf } from './clock.ts';
import type { Leap } from './leaps.ts';
import type { Observation, ObservationBatch, Stage } from './observation.ts';
import { type Calendar, countFixing, countStep, isYearAssumed, stepsPerYear } from './year.ts';

export interface SamplerState {
  /** The latest fixing, or the latest tick of the open intraday step. */
  latest: Tick | null;
  slot: number;
  run: number;
  /** The two latest times between steps' ticks. */
  silences: [number, number];
  calendar: Calendar;
  covariateNames: string[];
}

/** One observation per step: each fixing as it comes, or each intraday step's last tick once the step has closed. */
export class Sampler implements Stage {
  /** Marks the observations that follow as due no estimate. */
  quiet = false;
  readonly #state: SamplerState;
  readonly #clock: Clock;
  readonly #leaps: readonly Leap[];
  readonly #stepsPerYear?: number;

  constructor(state: SamplerState, clock: Clock, leaps: readonly Leap[], pinnedStepsPerYear?: number) {
    this.#state = state;
    this.#clock = clock;
    this.#leaps = leaps;
    this.#stepsPerYear = pinnedStepsPerYear;
  }

  push(tick: Tick, batch: ObservationBatch): void {
    const state = this.#state;
    const slot = slotOf(tick.time, this.#clock);
    const opens = state.latest === null || slot > state.slot;
    if (opens) this.#open(tick, slot, batch);
    else if (slot < state.slot) return this.#restate(tick, batch);
    state.latest = tick;
    if (this.#clock.fixings) batch.observations.push(this.#observation(tick, !opens));
  }

  end(batch: ObservationBatch): void {
    const { latest } = this.#state;
    if (latest && !this.#clock.fixings) batch.observations.push(this.#observation(latest, false));
  }

  /** Goes back to an earlier state, and takes back the observations given since. */
  restore(saved: SamplerState, symbol: string, batch: ObservationBatch): void {
    Object.assign(this.#state, saved);
    (batch.revisions ??= []).push({
      kind: 'take-back',
      fromSlot: this.#nextSlot(saved),
      ...this.#place(symbol, batch),
    });
  }

  /** Moves on to a tick's `slot`. */
  #open({ time }: Tick, slot: number, batch: ObservationBatch): void {
    const state = this.#state;
    const { latest, silences, calendar } = state;
    const { step, intraday, fixings } = this.#clock;
    const silence = latest ? time - latest.time : 0;
    const spanned = latest !== null && !isGap(this.#clock, silence, silences);
    if (latest && !fixings) this.#close(latest, time, spanned ? slot : state.slot, batch);
    else if (spanned && intraday)
      for (let missed = state.slot + 1; missed < slot; missed++) countStep(calendar, missed * step, 0);
    state.run = spanned ? state.run + 1 : 0;
    state.slot = slot;
    silences[0] = silences[1];
    silences[1] = silence;
    learnSilence(this.#clock, silence);
    if (intraday) countStep(calendar, time, spanned ? 0 : silence);
    else countFixing(calendar, slot);
  }

  #restate(tick: Tick, batch: ObservationBatch): void {
    (batch.revisions ??= []).push({ kind: 'restate', tick, ...this.#place(tick.symbol, batch) });
  }

  #place(
    symbol: string,
    { observations }: ObservationBatch,
  ): Pick<Observation, 'symbol' | 'quiet' | 'provisional'> & { after: number } {
    return { symbol, after: observations.length, quiet: this.quiet, provisional: this.#provisional() };
  }

  #provisional(): number | undefined {
    return this.#leaps.length ? this.#nextSlot(this.#leaps[0].before.sampler) : undefined;
  }

  /** The first slot that a state has given no observation for. */
  #nextSlot({ latest, slot }: SamplerState): number {
    return latest ? slot + (this.#clock.fixings ? 1 : 0) : -Infinity;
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
      provisional: this.#provisional(),
      clock,
      covariateNames,
      stepsPerYear: this.#stepsPerYear ?? stepsPerYear(calendar, clock),
      yearAssumed: this.#stepsPerYear === undefined && isYearAssumed(calendar, clock),
    };
  }
}
