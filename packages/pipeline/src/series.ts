import { DAY, lengthOf, periodOf, type Span } from '@driftline/core';
import { RateWindow, readFigures } from '@driftline/rates';
import type { Alert, Estimate } from '@driftline/rates/record';
import { formatTime, type Tick } from '@driftline/schema';
import { type Clock, SLOW } from './observe/clock.ts';
import type { Observation, Revision } from './observe/observation.ts';
import type { SymbolConfig } from './options.ts';
import { elapsed, unusualPace } from './pace.ts';
import { type History, restate, rowOfSlot, runOf, takeBack } from './restate.ts';
import type { EstimateBatch } from './state/pipeline-state.ts';
import { windowNotes } from './window-notes.ts';

/** How many of an unbounded window's latest fixings can be restated. */
const REVISABLE = 2048;

/** Plain JSON: all of a series but its window. */
export interface SeriesState {
  clock: Clock;
  covariates: string[];
  /** Estimates published so far. */
  sequence: number;
  stepsPerYear: number;
  yearAssumed: boolean;
  /** What has changed in the past since the last estimate, and the earliest time that it changed. */
  restated?: { time: number; fixings: number; takenBack: number };
}

/** One symbol's observations to estimates: its window, and when an estimate is due. */
export class Series {
  readonly state: SeriesState;
  readonly rates: RateWindow;
  /** The first row that changed since this was last set to Infinity. */
  changedFrom = Infinity;
  readonly #history: History;
  readonly #symbol: string;
  readonly #config: SymbolConfig;
  readonly #row: Float64Array;
  /** Whether the window's own pace may overrule the clock's year. */
  readonly #paced: boolean;

  constructor(symbol: string, config: SymbolConfig, state: SeriesState) {
    const { settings } = config;
    const { window } = settings;
    const { step, intraday } = state.clock;
    this.state = state;
    this.#symbol = symbol;
    this.#config = config;
    this.#paced = state.clock.fixings && settings.stepsPerYear === undefined;
    this.#row = new Float64Array(3 + state.covariates.length);
    this.rates = new RateWindow(config.plan, {
      symbol,
      spec: window,
      step,
      intraday,
      covariates: state.covariates,
      statistics: this.#paced ? [elapsed] : [],
      revisable: step < SLOW ? 2 : window === 'all' || 'halfLife' in window ? REVISABLE : Infinity,
    });
    this.#history = { rates: this.rates, clock: state.clock, settings };
  }

  /** Adds an observation, and to `estimates` any that it makes due. */
  push(observation: Observation, estimates: Estimate[]): void {
    const { time, next, quiet } = observation;
    const every = quiet ? undefined : this.#config.settings.every;
    if (every === undefined) return this.#add(observation);

    if (this.#isEachStep(every)) {
      // Under a given step, a later tick only brings the step up to date.
      const { rows } = this.rates.window;
      if (observation.corrects && (!this.#config.settings.step || time <= rows.at(rows.end - 1, 0)))
        this.#noteRestated(time, { fixings: 1 });
      this.#add(observation);
      estimates.push(this.estimate());
    } else if (next !== undefined) {
      this.#add(observation);
      if (periodOf(next, every) > periodOf(time, every)) estimates.push(this.estimate());
    } else {
      // Only the next fixing shows that a period is over.
      if (this.#periodsAfter(time, every) < 0) estimates.push(this.estimate());
      this.#add(observation);
    }
  }

  /** Repairs the past, and publishes again if an estimate has covered what changed. */
  revise(revision: Exclude<Revision, { kind: 'retire' }>, batch: EstimateBatch): void {
    const { rows } = this.rates.window;
    const { every } = this.#config.settings;
    let from: number | undefined;
    let time: number;
    if (revision.kind === 'restate') {
      this.#setProvisional(revision.provisional);
      time = revision.tick.time;
      from = restate(this.#history, revision.tick, this.#rowOf(revision.tick, 0).slice(), batch);
      if (from === undefined) return;
      this.#noteRestated(time, { fixings: 1 });
    } else {
      const end = rowOfSlot(this.#history, revision.fromSlot);
      if (end === rows.end) return;
      time = rows.at(end, 0);
      this.#noteRestated(time, { takenBack: rows.end - end });
      takeBack(this.#history, end, this.#row.length);
      from = Math.max(end - 1, 0);
    }
    this.changedFrom = Math.min(this.changedFrom, from);
    // No estimate has given what is restated before the first.
    if (this.state.sequence === 0 && every) delete this.state.restated;
    if (revision.quiet || !every || rows.end === 0) return;
    if (this.#isEachStep(every) || this.#periodsAfter(time, every) > 0) batch.estimates.push(this.estimate());
  }

  /** The `final` estimate, unless every observation has been taken back. */
  finish(): Estimate[] {
    return this.rates.window.rows.end > 0 ? [this.estimate(true)] : [];
  }

  /** The next estimate in sequence. */
  estimate(final = false): Estimate {
    const { rates, state } = this;
    const { rows, count: observations, firstTime } = rates.window;
    const pace = this.#paced ? unusualPace(rates.sums(elapsed), state.stepsPerYear, state.clock) : undefined;
    const stepsPerYear = pace ?? state.stepsPerYear;
    const figures = readFigures(rates, { stepsPerYear, containErrors: true });
    figures.notes.push(...windowNotes(this.#config.settings.window, state, pace));
    if (state.restated && this.#config.plan.fields.includes('alerts')) {
      figures.alerts = [restatedAlert(state.restated), ...(figures.alerts ?? [])].sort(
        (a, b) => Date.parse(a.time) - Date.parse(b.time),
      );
    }
    delete state.restated;
    const time = formatTime(rows.at(rows.end - 1, 0));
    return {
      version: 1,
      symbol: this.#symbol,
      time,
      sequence: ++state.sequence,
      config: this.#config.hash,
      final,
      unit: figures.notes.some(({ code }) => code === 'wrong-unit')
        ? null
        : (this.#config.settings.unit ?? null),
      window: { from: formatTime(firstTime as number), to: time, observations, stepsPerYear },
      ...figures,
    };
  }

  #add(observation: Observation): void {
    const { state, rates } = this;
    const { corrects } = observation;
    const number = rates.window.rows.end - (corrects ? 1 : 0);
    const row = this.#rowOf(observation, observation.run);
    row[2] = runOf(this.#history, row, number);
    this.#setProvisional(observation.provisional);
    if (corrects) rates.replaceLast(row);
    else rates.append(row);
    this.changedFrom = Math.min(this.changedFrom, number);
    state.stepsPerYear = observation.stepsPerYear;
    state.yearAssumed = observation.yearAssumed;
  }

  /** Valid until the next call. */
  #rowOf({ time, rate, covariates }: Tick, run: number): Float64Array {
    const row = this.#row;
    row[0] = time;
    row[1] = rate;
    row[2] = run;
    for (let field = 3; field < row.length; field++)
      row[field] = covariates?.[this.state.covariates[field - 3]] ?? NaN;
    return row;
  }

  #setProvisional(slot: number | undefined): void {
    this.rates.window.provisional = slot === undefined ? Infinity : rowOfSlot(this.#history, slot);
  }

  #isEachStep(every: Span | 'step'): every is 'step' {
    const { fixings, step } = this.state.clock;
    return every === 'step' || (fixings && lengthOf(every) <= Math.min(step, DAY));
  }

  /** By how many periods the latest row is later than `time`; 0 if there is no row. */
  #periodsAfter(time: number, every: Span): number {
    const { rows } = this.rates.window;
    const { shift } = this.state.clock;
    return rows.end && periodOf(rows.at(rows.end - 1, 0) + shift, every) - periodOf(time + shift, every);
  }

  #noteRestated(time: number, { fixings = 0, takenBack = 0 }): void {
    const restated = (this.state.restated ??= { time, fixings: 0, takenBack: 0 });
    restated.time = Math.min(restated.time, time);
    restated.fixings += fixings;
    restated.takenBack += takenBack;
  }
}

function restatedAlert({ time, fixings, takenBack }: NonNullable<SeriesState['restated']>): Alert {
  const sentence = (count: number, noun: string, what: string): string[] =>
    count ? [`${count} ${noun}${count > 1 ? 's were' : ' was'} ${what}.`] : [];
  const sentences = [
    ...sentence(fixings, 'fixing', 'corrected or filled in'),
    ...sentence(takenBack, 'observation', 'taken back, as the feed returned to an earlier time'),
  ];
  return { kind: 'restated', time: formatTime(time), message: sentences.join(' ') };
}

/** The covariates that a symbol's rows hold, given those that its first ticks `carried`. */
export function covariatesOf({ plan, settings }: SymbolConfig, carried: string[]): string[] {
  const isOn = plan.fields.includes('covariates') || settings.with.includes('covariates');
  return isOn ? (settings.covariate ?? carried) : [];
}

/** The series that a symbol's first observation opens. */
export function openSeries(first: Observation, config: SymbolConfig): Series {
  const { symbol, clock, stepsPerYear, yearAssumed } = first;
  const covariates = covariatesOf(config, first.covariateNames);
  return new Series(symbol, config, { clock, covariates, sequence: 0, stepsPerYear, yearAssumed });
}
