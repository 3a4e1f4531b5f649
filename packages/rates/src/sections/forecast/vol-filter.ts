import { DAY, failure, isFailure, type Restorable } from '@driftline/core';
import { type Calendar, calendarFor, eventIndicators } from './calendar.ts';
import {
  describeChange,
  type Forecast,
  type HorizonForecast,
  type NoForecast,
  standardise,
  withinReach,
} from './forecast.ts';
import {
  checkObservation,
  checkStepsPerYear,
  moveBetween,
  type Observation,
  settingsOf,
  type VolFilterOptions,
} from './input.ts';
import { changeResiduals, learnChange, type Outlook, predictChange } from './long-horizon.ts';
import {
  ageEffects,
  calendarFactor,
  makeRoom,
  learnMove,
  moveResiduals,
  predictMove,
  winsorise,
} from './next-move.ts';
import { pack, unpack } from './packing.ts';
import { withPolicyCycle } from './policy-cycle.ts';
import { expectedRms, learnVol, VOL_STEPS, volFigure } from './realised-vol.ts';
import {
  addMove,
  longRunRms,
  persistenceOf,
  type Regressors,
  regressorsOf,
  type RunningMeans,
  slowestSize,
} from './running-means.ts';
import { HALF_HOUR, markOpen, newSchedule, nextTime } from './schedule.ts';
import { addQuoteMove, signalShareOf } from './signal-share.ts';
import { copyState, type Latest, newState, type State, type Surprise } from './state.ts';
import { learnTimeOfDay } from './time-of-day.ts';
import { WARM_UP, warmUp } from './warm-up.ts';

/** What `VolFilter.read` needs to know. */
export interface ReadOptions {
  stepsPerYear: number;
  /** The kinds of event after `fromTime`, up to and including `toTime`: those of one future step. */
  eventsAt?: (fromTime: number, toTime: number) => readonly string[];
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

/** What every horizon's forecast is made from. */
interface Inputs {
  means: RunningMeans;
  regressors: Regressors;
  outlook: Outlook;
  indicators: number[];
  exposures: number[];
}

/** A rate that changes on fewer of its steps than this is set by decision, and its past says little about the next. */
const LEAST_ACTIVITY = 0.05;
/** After a gap of this long, and of more than 21 steps, the running means describe another market. */
const LONG_GAP = 30 * DAY;

/**
 * Forecasts a rate's vol and the distribution of its next changes, from its own past. It learns clustering, fat tails,
 * skew, spikes that fade, and the effects of the calendar and of events. Cost and state are constant for each
 * observation, and results are in the rate's unit. docs/methods/forecast.md states the model.
 */
export class VolFilter implements Restorable {
  readonly #settings: Required<VolFilterOptions>;
  readonly #calendar: Calendar;
  #state: State;

  /** `original` is for `copy`, which would otherwise build a new state only to replace it. */
  constructor(options: VolFilterOptions, original?: VolFilter) {
    this.#settings = original ? original.#settings : settingsOf(options);
    this.#calendar = calendarFor(this.#settings);
    this.#state = original ? copyState(original.#state) : newState(this.#settings);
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
    const state = this.#state;
    const previous = state.latest;
    checkObservation(observation, previous?.time);
    const { time, rate, run, events = [] } = observation;
    const schedule = previous?.schedule ?? newSchedule(time, this.#settings);
    for (const kind of events) if (!state.kinds.includes(kind)) state.kinds.push(kind);
    makeRoom(state.nextMove, this.#calendar, state.kinds.length);
    const newDay = markOpen(schedule, time);
    state.latest = { time, rate, events: [...events], schedule };
    state.surprise = null;

    if (!previous) return;
    if (run === 0) this.#skip(time - previous.time);
    else if (state.means) this.#learn(state.means, previous, state.latest);
    else if ((state.means = warmUp(state.held, previous, rate))) state.held = { count: 0, sizes: [] };
    if (newDay) ageEffects(state.nextMove, this.#calendar);
  }

  /** The forecast from the latest observation, or why there is none. It changes nothing. */
  read({ stepsPerYear, eventsAt }: ReadOptions): Forecast | NoForecast {
    checkStepsPerYear(stepsPerYear);
    const { latest, means, held, vol } = this.#state;
    if (!latest || !means)
      return held.count < WARM_UP.moves ? tooShort(held.count) : rarelyMoves(held.sizes.length / held.count);
    if (means.activity < LEAST_ACTIVITY) return rarelyMoves(means.activity);

    const { horizons, probabilities } = this.#settings;
    const regressors = regressorsOf(means, latest.rate);
    const outlook = this.#outlook(means, regressors, latest.rate);
    const { indicators, exposures } = this.#stepsAhead(latest, eventsAt);
    const horizonOf = (steps: number): HorizonForecast => {
      const { change, residuals } = this.#changeOver(steps, {
        means,
        regressors,
        outlook,
        indicators,
        exposures,
      });
      return { steps, ...describeChange(change, residuals, probabilities) };
    };
    const annualised = Math.sqrt((stepsPerYear * outlook.signalShare * exposures[VOL_STEPS]) / VOL_STEPS);
    return {
      vol: volFigure(vol, regressors, annualised),
      probabilities: [...probabilities],
      horizons: horizons.map(horizonOf),
    };
  }

  /** The `moves` that `read` gives for one of the filter's horizons, without the cost of the rest. */
  quantiles(steps: number, eventsAt?: ReadOptions['eventsAt']): number[] | NoForecast {
    const found = this.termStructure({ horizons: [steps], eventsAt });
    return isFailure(found) ? found : found[0];
  }

  /** The same for several horizons at once, and at any probabilities. */
  termStructure(options: TermOptions): number[][] | NoForecast {
    const { horizons, probabilities = this.#settings.probabilities, eventsAt, leastUsualLevel = 0 } = options;
    const { latest, means } = this.#state;
    if (!latest || !means || means.activity < LEAST_ACTIVITY)
      return this.read({ stepsPerYear: 1 }) as NoForecast;
    const unknown = horizons.find((steps) => steps !== 1 && !this.#settings.horizons.includes(steps));
    if (unknown !== undefined) throw new RangeError(`${unknown} steps is not one of this filter's horizons`);
    const regressors = regressorsOf(means, latest.rate);
    const outlook = this.#outlook(means, regressors, latest.rate);
    outlook.usualLevel = Math.max(outlook.usualLevel, leastUsualLevel);
    const ahead = this.#stepsAhead(latest, eventsAt, Math.max(...horizons));
    return horizons.map((steps) => {
      const { change, residuals } = this.#changeOver(steps, { means, regressors, outlook, ...ahead });
      const { centre, down, up } = change;
      return probabilities.map((probability) => {
        const z = residuals.quantile(probability);
        return centre + z * (z < 0 ? down : up);
      });
    });
  }

  /** A filter in the same state that shares nothing that changes. */
  copy(): VolFilter {
    return new VolFilter(this.#settings, this);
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

  #learn(means: RunningMeans, previous: Latest, { time, rate, events, schedule }: Latest): void {
    const { nextMove, vol, longHorizons, quotes, kinds } = this.#state;
    const { step, intraday } = this.#settings;
    const ofCalendar = this.#calendar.indicators(
      previous.time,
      time,
      nextTime(schedule, this.#settings, time),
    );
    const ofEvents = eventIndicators(this.#calendar, kinds, { now: events, before: previous.events });
    const indicators = [...ofCalendar, ...ofEvents];
    const regressors = regressorsOf(means, previous.rate);
    const prediction = predictMove(nextMove, regressors, indicators);
    const { factor, scale } = prediction;
    const move = moveBetween(previous, rate, means.largest);
    const bounded = winsorise(move, scale);

    // Steps that had no forecast would only teach the models that nothing ever happens.
    if (means.activity >= LEAST_ACTIVITY) {
      const residual = standardise(move, prediction);
      const tailProbability = moveResiduals(nextMove).tailProbability(residual);
      const size = Math.hypot(move / factor, regressors.floor);
      this.#state.surprise = { move, residual, tailProbability, size };

      const outlook = this.#outlook(means, regressors, previous.rate);
      const slowSize = slowestSize(means) * factor;
      const sharesHalfHours = step < HALF_HOUR;
      learnMove(
        nextMove,
        { regressors, indicators: sharesHalfHours ? ofEvents : indicators, prediction },
        move,
      );
      if (sharesHalfHours)
        learnTimeOfDay(nextMove.scaleEffects, ofCalendar, Math.abs(bounded) / slowSize, step);
      if (intraday) addQuoteMove(quotes, winsorise(move, slowSize), slowSize);
      learnVol(vol, regressors, move, factor);
      for (const horizon of longHorizons) learnChange(horizon, outlook, move, factor);
    }
    addMove(means, { move: bounded, whole: move, factor, rate });
  }

  /** Passes over a closure or a gap. After a long one the running means start afresh; the coefficients stay. */
  #skip(gap: number): void {
    const state = this.#state;
    state.quotes.tapered = 0;
    if (gap <= Math.max(LONG_GAP, VOL_STEPS * this.#settings.step)) return;
    state.means = null;
    state.held = { count: 0, sizes: [] };
    for (const model of [state.vol, ...state.longHorizons]) model.pending = [];
  }

  /** The centre and scales of the change over one of the horizons, and the distribution of its residuals. */
  #changeOver(
    steps: number,
    { means, regressors, outlook, indicators, exposures }: Inputs,
  ): { change: ReturnType<typeof withinReach>; residuals: ReturnType<typeof moveResiduals> } {
    const { nextMove, longHorizons } = this.#state;
    const long = longHorizons.find((horizon) => horizon.steps === steps);
    const residuals = long ? changeResiduals(long) : moveResiduals(nextMove);
    const change = long
      ? predictChange(long, outlook, exposures[steps])
      : predictMove(nextMove, regressors, indicators);
    const bounded = withinReach(change, residuals, { largest: means.largest, steps });
    return { change: long ? withPolicyCycle(bounded, outlook, long.years) : bounded, residuals };
  }

  #outlook(means: RunningMeans, regressors: Regressors, rate: number): Outlook {
    const { vol, quotes } = this.#state;
    return {
      moves: regressors.moves,
      level: Math.abs(rate),
      usualLevel: means.usualLevel,
      rms: expectedRms(vol, regressors),
      longRunRms: longRunRms(means),
      persistence: persistenceOf(means),
      signalShare: signalShareOf(quotes),
    };
  }

  /** The next step's indicators, and for each number of steps ahead, the sum of their squared calendar factors. */
  #stepsAhead(
    latest: Latest,
    eventsAt: ReadOptions['eventsAt'],
    steps = Math.max(VOL_STEPS, ...this.#settings.horizons),
  ): { indicators: number[]; exposures: number[] } {
    const { nextMove, kinds } = this.#state;
    const exposures = [0];
    let first: number[] = [];
    let { time: previous, events: before } = latest;
    let time = nextTime(latest.schedule, this.#settings, previous);
    for (let step = 0; step < steps; step++) {
      const next = nextTime(latest.schedule, this.#settings, time);
      const indicators = this.#calendar.indicators(previous, time, next);
      if (kinds.length > 0) {
        const now = eventsAt?.(previous, time) ?? [];
        indicators.push(...eventIndicators(this.#calendar, kinds, { now, before }));
        before = now;
      }
      if (step === 0) first = indicators;
      exposures.push(exposures[step] + calendarFactor(nextMove, indicators) ** 2);
      previous = time;
      time = next;
    }
    return { indicators: first, exposures };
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
