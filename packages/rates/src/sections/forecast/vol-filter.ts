import { DAY, failure, isFailure, type Restorable } from '@driftline/core';
import { NO_EVENTS } from '../../events.ts';
import { pack, unpack } from '../../packing.ts';
import { type Design, designOf } from './design.ts';
import { describeChange, type Forecast, type NoForecast, quantilesOf } from './forecast.ts';
import { checkObservation, checkStepsPerYear, type Observation, type VolFilterOptions } from './input.ts';
import { learnStep } from './learn-step.ts';
import { ageEffects, makeRoom } from './next-move.ts';
import { type EventsAt, Projection } from './projection.ts';
import { VOL_STEPS } from './realised-vol.ts';
import { isActive } from './running-means.ts';
import { markOpen, newSchedule } from './schedule.ts';
import { copyState, newState, type State, type Surprise } from './state.ts';
import { newWarmUp, WARM_UP, warmUp } from './warm-up.ts';

/** What `VolFilter.read` needs to know. */
export interface ReadOptions {
  stepsPerYear: number;
  eventsAt?: EventsAt;
}

/** What `VolFilter.termStructure` is asked for. */
export interface TermOptions extends Pick<ReadOptions, 'eventsAt'> {
  /** Some of the filter's horizons. */
  horizons: readonly number[];
  /** Default: the filter's. */
  probabilities?: readonly number[];
  /** A level that the rate may rise to in time, even if its history is all below it. */
  leastUsualLevel?: number;
}

/** After a gap of this long, and of more than 21 steps, the running means describe another market. */
const LONG_GAP = 30 * DAY;

/**
 * Forecasts a rate's vol and the distribution of its next changes, from its own past. It learns clustering, fat tails,
 * skew, spikes that fade, and the effects of the calendar and of events. Cost and state are constant for each
 * observation, and results are in the rate's unit. docs/methods/forecast.md states the model.
 */
export class VolFilter implements Restorable {
  readonly #design: Design;
  #state: State;

  /** `original` is for `copy`, which would otherwise build a new state only to replace it. */
  constructor(options: VolFilterOptions, original?: VolFilter) {
    this.#design = original ? original.#design : designOf(options);
    this.#state = original ? copyState(original.#state) : newState(this.#design);
  }

  /** The latest observation's move against its forecast; null if it had no move, or no forecast. */
  get surprise(): Readonly<Surprise> | null {
    return this.#state.surprise;
  }

  /** The time of the latest observation. */
  get time(): number | undefined {
    return this.#state.latest?.time;
  }

  /** Takes the next observation. A bad one is refused with a RangeError, and the state stays as it was. */
  update(observation: Observation): void {
    const design = this.#design;
    const state = this.#state;
    const previous = state.latest;
    checkObservation(observation, previous?.time);
    const { time, rate, run } = observation;
    const events = observation.events?.length ? [...observation.events] : NO_EVENTS;
    const schedule = previous?.schedule ?? newSchedule(time, design);
    if (events.length > 0) state.kinds = [...new Set([...state.kinds, ...events])];
    makeRoom(state.nextMove, design.calendar, state.kinds.length);
    const newDay = markOpen(schedule, time);
    const latest = (state.latest = { time, rate, events, schedule });
    state.surprise = null;

    if (!previous) return;
    if (run === 0) this.#skip(time - previous.time);
    else if (state.means) learnStep(design, state, { means: state.means, previous, latest });
    else if ((state.means = warmUp(state.held, previous, rate))) state.held = newWarmUp();
    if (newDay) ageEffects(state.nextMove, design.calendar);
  }

  /** The forecast from the latest observation, or why there is none. It changes nothing. */
  read({ stepsPerYear, eventsAt }: ReadOptions): Forecast | NoForecast {
    checkStepsPerYear(stepsPerYear);
    const { horizons, probabilities } = this.#design;
    const projection = this.#project(Math.max(VOL_STEPS, ...horizons), eventsAt);
    if (!(projection instanceof Projection)) return projection;
    return {
      vol: projection.vol(stepsPerYear),
      probabilities: probabilities.slice(),
      horizons: horizons.map((steps) => describeChange(projection.changeOver(steps), probabilities)),
    };
  }

  /** The `moves` that `read` gives for one of the filter's horizons, without the cost of the rest. */
  quantiles(steps: number, eventsAt?: EventsAt): number[] | NoForecast {
    const found = this.termStructure({ horizons: [steps], eventsAt });
    return isFailure(found) ? found : found[0];
  }

  /** The same for several horizons at once, and at any probabilities. */
  termStructure(options: TermOptions): number[][] | NoForecast {
    const { horizons, probabilities = this.#design.probabilities, eventsAt, leastUsualLevel } = options;
    const unknown = horizons.find((steps) => steps !== 1 && !this.#design.horizons.includes(steps));
    if (unknown !== undefined) throw new RangeError(`${unknown} steps is not one of this filter's horizons`);
    const projection = this.#project(Math.max(...horizons), eventsAt);
    if (!(projection instanceof Projection)) return projection;
    return horizons.map((steps) => quantilesOf(projection.changeOver(steps, leastUsualLevel), probabilities));
  }

  /** A filter in the same state that shares nothing that changes. */
  copy(): VolFilter {
    return new VolFilter(this.#design, this);
  }

  snapshot(): unknown {
    return pack(this.#state);
  }

  restore(snapshot: unknown): void {
    const state = unpack(snapshot) as State;
    const stored = state.longHorizons.map(({ steps }) => steps).join();
    const wanted = this.#state.longHorizons.map(({ steps }) => steps).join();
    if (stored !== wanted)
      throw new RangeError(
        `the snapshot's horizons beyond one step are [${stored}], and this filter's are [${wanted}]`,
      );
    this.#state = state;
  }

  /** Passes over a closure or a gap. After a long one the running means start afresh; the coefficients stay. */
  #skip(gap: number): void {
    const state = this.#state;
    state.quotes.tapered = 0;
    if (gap <= Math.max(LONG_GAP, VOL_STEPS * this.#design.step)) return;
    state.means = null;
    state.held = newWarmUp();
    for (const model of [state.vol, ...state.longHorizons]) model.pending = [];
  }

  #project(steps: number, eventsAt?: EventsAt): Projection | NoForecast {
    const { latest, means, held } = this.#state;
    if (!latest || !means)
      return held.count < WARM_UP.moves ? tooShort(held.count) : rarelyMoves(held.sizes.length / held.count);
    if (!isActive(means)) return rarelyMoves(means.activity);
    return new Projection(this.#design, this.#state, { means, latest, steps, eventsAt });
  }
}

function tooShort(moves: number): NoForecast {
  return failure(
    'short-history',
    `A forecast needs ${WARM_UP.moves} moves since the start or a long gap, and has ${moves}.`,
  );
}

function rarelyMoves(activity: number): NoForecast {
  return failure(
    'rarely-moves',
    `The rate has changed on only ${(100 * activity).toFixed(1)}% of recent steps, too few to forecast from.`,
  );
}
