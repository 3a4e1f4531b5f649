import { type Tick, tickLimits } from '@driftline/schema';
import type { SymbolSettings } from '../options.ts';
import { type Clock, settleClock, SETTLING_TIMES } from './clock.ts';
import { type ObservationBatch, repeats } from './observation.ts';
import { PrintFilter, type PrintFilterState } from './print-filter.ts';
import { Sampler, type SamplerState } from './sampler.ts';
import { rejectRepeat, Timeline, type TimelineState } from './timeline.ts';
import { newCalendar } from './year.ts';

/** A feed that goes back and forth between a few times settles after this many ticks all the same. */
const MOST_WAITING = 10 * SETTLING_TIMES;

/** Plain JSON, changed in place by the stages. */
export interface ObserverState {
  /** Ticks that wait for the clock. */
  waiting: Tick[];
  clock: Clock | null;
  timeline: TimelineState;
  prints: PrintFilterState;
  sampler: SamplerState;
}

function newState(): ObserverState {
  return {
    waiting: [],
    clock: null,
    timeline: { last: null, held: [] },
    prints: { opening: [], previous: null, suspects: [], firstMoves: [], typical: 0 },
    sampler: { latest: null, slot: 0, run: 0, calendar: newCalendar(), covariateNames: [] },
  };
}

interface Stages {
  timeline: Timeline;
  prints?: PrintFilter;
  sampler: Sampler;
}

/** One symbol's ticks to observations: settle the clock, check times, drop bad prints, sample. */
export class Observer {
  readonly state: ObserverState;
  readonly #settings: SymbolSettings;
  #stages?: Stages;

  constructor(settings: SymbolSettings, state = newState()) {
    this.state = state;
    this.#settings = settings;
    if (state.clock) this.#stages = this.#connect(state.clock);
  }

  push(tick: Tick, batch: ObservationBatch): void {
    if (this.#stages) return this.#stages.timeline.push(tick, batch);
    const { waiting } = this.state;
    const previous = waiting.at(-1);
    if (previous?.time === tick.time) {
      if (repeats(tick, previous)) return rejectRepeat(batch, tick);
      waiting.pop();
    }
    const seen = [...waiting, tick];
    const times = new Set(seen.map(({ time }) => time));
    if (this.#settings.step || times.size === SETTLING_TIMES || seen.length === MOST_WAITING) {
      this.#settle(seen, batch).timeline.push(tick, batch);
    } else waiting.push(tick);
  }

  /** Releases whatever still waits for a later tick. */
  end(batch: ObservationBatch): void {
    const { timeline, prints, sampler } = this.#stages ?? this.#settle(this.state.waiting, batch);
    sampler.quiet = true;
    for (const stage of [timeline, prints, sampler]) stage?.end(batch);
  }

  #settle(seen: Tick[], batch: ObservationBatch): Stages {
    const names = new Set(seen.flatMap(({ covariates }) => Object.keys(covariates ?? {})));
    this.state.sampler.covariateNames = [...names].slice(0, tickLimits.covariates);
    this.state.clock = settleClock(
      seen.map(({ time }) => time),
      this.#settings,
    );
    const stages = (this.#stages = this.#connect(this.state.clock));
    stages.sampler.quiet = true;
    for (const tick of this.state.waiting.splice(0)) stages.timeline.push(tick, batch);
    stages.sampler.quiet = false;
    return stages;
  }

  #connect(clock: Clock): Stages {
    const sampler = new Sampler(this.state.sampler, clock, this.#settings.stepsPerYear);
    const filtered = clock.intraday && !this.#settings.keepPrints;
    const prints = filtered
      ? new PrintFilter(this.state.prints, clock.step, (tick, batch) => sampler.push(tick, batch))
      : undefined;
    const after = prints ?? sampler;
    const timeline = new Timeline(this.state.timeline, clock, (tick, batch) => after.push(tick, batch));
    return { timeline, prints, sampler };
  }
}
