import { DAY, lengthOf } from '@driftline/core';
import { type Tick, tickLimits } from '@driftline/schema';
import type { SymbolSettings } from '../options.ts';
import { type Clock, settleClock, SETTLING_TIMES } from './clock.ts';
import { ErrorFilter, type ErrorFilterState, newErrorFilterState } from './error-filter.ts';
import { type ObservationBatch, rejectRepeat, repeats } from './observation.ts';
import { atMid, type Quote } from './quote.ts';
import { newRhythm } from './rhythm.ts';
import { Sampler, type SamplerState } from './sampler.ts';
import { Timeline, type TimelineState } from './timeline.ts';
import { copyCalendar, newCalendar, opensOn } from './year.ts';

/** A feed that goes back and forth between a few times settles after this many ticks all the same. */
const MOST_WAITING = 10 * SETTLING_TIMES;

/** Plain JSON, changed in place by the stages. */
export interface ObserverState {
  /** Ticks that wait for the clock. */
  waiting: Tick[];
  clock: Clock | null;
  quote?: Quote;
  /** Under `--retire-after`, the feed's time at its latest tick. */
  heard?: number;
  timeline: TimelineState;
  errors: ErrorFilterState;
  sampler: SamplerState;
}

export function newObserverState(): ObserverState {
  const rhythm = newRhythm(DAY);
  return {
    waiting: [],
    clock: null,
    timeline: { last: null, first: null, rhythm, held: [], leaps: [], asides: [], early: null },
    errors: newErrorFilterState(),
    sampler: { latest: null, slot: 0, run: 0, silences: [0, 0], calendar: newCalendar(), covariateNames: [] },
  };
}

interface Stages {
  timeline: Timeline;
  errors?: ErrorFilter;
  sampler: Sampler;
}

/** One symbol's ticks to observations: settle the clock, check times, drop errors, sample. */
export class Observer {
  readonly state: ObserverState;
  readonly #settings: SymbolSettings;
  #stages?: Stages;

  constructor(settings: SymbolSettings, state = newObserverState()) {
    this.state = state;
    this.#settings = settings;
    if (state.clock) this.#stages = this.#connect(state.clock);
  }

  /** The time of the latest tick that can no longer be taken back, if there is one. */
  get firmTime(): number | undefined {
    const { leaps, last } = this.state.timeline;
    return (leaps.length ? leaps[0].from : last)?.time;
  }

  push(given: Tick, batch: ObservationBatch): void {
    const tick = given.quote ? atMid(given, (this.state.quote ??= {}), batch) : given;
    if (!tick) return;
    if (this.#stages) return this.#stages.timeline.push(tick, batch);
    const { waiting } = this.state;
    const previous = waiting.at(-1);
    if (previous?.time === tick.time) {
      if (repeats(tick, previous)) return rejectRepeat(batch, tick);
      waiting.pop();
    }
    const seen = [...waiting, tick];
    const times = new Set(seen.map(({ time }) => time));
    const { step } = this.#settings;
    // A given step needs no times, but a first tick is still checked against its neighbours.
    const needed = step ? (lengthOf(step) < DAY ? 3 : 2) : SETTLING_TIMES;
    if (times.size >= needed || seen.length === MOST_WAITING) {
      this.#settle(seen, batch, !step).timeline.push(tick, batch);
    } else waiting.push(tick);
  }

  /** Releases whatever still waits for a later tick. */
  end(batch: ObservationBatch): void {
    const { timeline, errors, sampler } = this.#stages ?? this.#settle(this.state.waiting, batch, true);
    sampler.quiet = true;
    for (const stage of [timeline, errors, sampler]) stage?.end(batch);
  }

  #settle(seen: Tick[], batch: ObservationBatch, quiet: boolean): Stages {
    const { state } = this;
    const names = new Set(seen.flatMap(({ covariates }) => Object.keys(covariates ?? {})));
    const times = seen.map(({ time }) => time);
    state.sampler.covariateNames = [...names].slice(0, tickLimits.covariates);
    state.clock = settleClock(times, this.#settings);
    state.timeline.rhythm = newRhythm(state.clock.step, times);
    const stages = (this.#stages = this.#connect(state.clock));
    if (seen.length) stages.errors?.open(seen);
    stages.sampler.quiet = quiet;
    for (const tick of state.waiting.splice(0)) stages.timeline.push(tick, batch);
    stages.sampler.quiet = false;
    return stages;
  }

  #connect(clock: Clock): Stages {
    const { state } = this;
    const sampler = new Sampler(state.sampler, clock, state.timeline.leaps, this.#settings.stepsPerYear);
    const errors = this.#settings.keepPrints ? undefined : new ErrorFilter(state.errors, clock, sampler);
    const after = errors ?? sampler;
    const timeline = new Timeline(state.timeline, clock, {
      push: (tick, batch) => after.push(tick, batch),
      save: () => ({
        errors: { ...state.errors, suspects: [...state.errors.suspects], scale: { ...state.errors.scale } },
        sampler: {
          ...state.sampler,
          silences: [...state.sampler.silences],
          calendar: copyCalendar(state.sampler.calendar),
        },
        gap: [clock.maxGap, clock.usualSilence],
      }),
      restore(savepoint, symbol, batch) {
        Object.assign(state.errors, savepoint.errors);
        [clock.maxGap, clock.usualSilence] = savepoint.gap;
        sampler.restore(savepoint.sampler, symbol, batch);
      },
      usualMove: () => state.errors.scale.change * state.errors.scale.activity,
      opensOn: (time) => opensOn(state.sampler.calendar, clock, time),
    });
    return { timeline, errors, sampler };
  }
}
