import { DAY, lengthOf, periodOf, type Span } from '@driftline/core';
import { RateWindow } from '@driftline/rates';
import type { Estimate } from '@driftline/rates/record';
import type { Replacement } from './basket/ledger.ts';
import { type Burst, extendBurst, undoMisdated } from './history/burst.ts';
import { History, type HistoryState, MEMBERS, RATE, RUN, TIME } from './history/history.ts';
import { restate } from './history/restate.ts';
import { addRestated, type Restated } from './history/restated-alert.ts';
import { type Clock, SLOW } from './observe/clock.ts';
import type { Observation, Revision } from './observe/observation.ts';
import type { SymbolConfig } from './options.ts';
import { elapsed, isPaced } from './pace.ts';
import { estimateOf } from './series-estimate.ts';
import type { EstimateBatch } from './state/pipeline-state.ts';

/** How many of an unbounded window's latest fixings can be restated. */
const REVISABLE = 2048;

/** Plain JSON: all of a series but its window. */
export interface SeriesState extends HistoryState {
  clock: Clock;
  covariates: string[];
  /** Estimates published so far. */
  sequence: number;
  stepsPerYear: number;
  yearAssumed: boolean;
  restated?: Restated;
  /** The time of the last estimate that fell due and was not made, until one is. */
  skipped?: number;
  burst?: Burst;
  /** The baskets that have its rows, each by name and `config`. */
  baskets?: string[];
  /** Of a basket: the latest step, if it could not be valued. */
  unvalued?: Pick<Observation, 'time' | 'members'>;
}

/** One symbol's observations to estimates: its window, and when an estimate is due. */
export class Series {
  readonly state: SeriesState;
  readonly history: History;
  readonly #symbol: string;
  readonly #config: SymbolConfig;
  readonly #row: Float64Array;

  constructor(symbol: string, config: SymbolConfig, state: SeriesState) {
    const { settings } = config;
    const { window } = settings;
    const { step, intraday } = state.clock;
    this.state = state;
    this.#symbol = symbol;
    this.#config = config;
    this.#row = new Float64Array(MEMBERS + (settings.basket?.members.length ?? 0) + state.covariates.length);
    const rates = new RateWindow(config.plan, {
      symbol,
      spec: window,
      step,
      intraday,
      covariates: state.covariates,
      statistics: isPaced(state.clock, settings) ? [elapsed] : [],
      revisable: step < SLOW ? 2 : window === 'all' || 'halfLife' in window ? REVISABLE : Infinity,
    });
    this.history = new History(rates, state.clock, state, this.#row.length);
  }

  /** Adds an observation, and to `batch` the estimates that it makes due. */
  push(observation: Observation, batch: EstimateBatch): void {
    const { time, next, quiet } = observation;
    if (this.state.burst) this.#endBurst(this.state.burst, observation, batch);
    const every = quiet ? undefined : this.#config.settings.every;
    if (every === undefined) return this.#add(observation);

    if (this.#isEachStep(every)) {
      // Under a given step, a later tick only brings the step up to date.
      if (
        observation.corrects &&
        (!this.#config.settings.step || time <= (this.history.latestTime as number))
      )
        this.#noteRestated({ time, fixings: 1 });
      this.#add(observation);
      this.#publish(batch);
    } else if (next !== undefined) {
      this.#add(observation);
      if (periodOf(next, every) > periodOf(time, every)) this.#publish(batch);
    } else {
      // Only the next fixing shows that a period is over.
      if (this.#periodsAfter(time, every) < 0) this.#publish(batch);
      this.#add(observation);
    }
  }

  /** Repairs the past, and publishes again if an estimate has covered what changed. */
  revise(revision: Extract<Revision, { kind: 'restate' | 'take-back' }>, batch: EstimateBatch): void {
    const { state, history } = this;
    const { rows } = history;
    const { settings } = this.#config;
    let time: number;
    let mustRefilter = true;
    if (revision.kind === 'restate') {
      const { tick } = revision;
      history.setProvisional(revision.provisional);
      const restatement = restate(history, { tick, row: this.#rowOf(tick, 0) }, settings, batch);
      if (!restatement) return;
      mustRefilter = extendBurst((state.burst ??= { run: [], unfiltered: 0 }), restatement, rows.end);
      this.#noteRestated({ time: (time = tick.time), fixings: 1 });
    } else {
      const from = history.rowOfSlot(revision.fromSlot);
      if (from === rows.end) return;
      this.#noteRestated({ time: (time = rows.at(from, TIME)), takenBack: rows.end - from });
      history.splice(from, rows.end, []);
      state.burst = undefined;
    }
    if (!revision.quiet) this.#republish(time, batch, mustRefilter);
  }

  /** Puts a basket's observations in the place of all from a slot on, and publishes as `revise` does. */
  replace({ slot, observations, corrected, quiet }: Replacement, batch: EstimateBatch): void {
    const { history, state } = this;
    const { rows } = history;
    const from = history.rowOfSlot(slot);
    const valued = observations.filter(({ rate }) => !Number.isNaN(rate));
    const latest = observations.at(-1);
    if (latest && valued[0] === latest && observations.length === 1 && from >= rows.end - 1)
      return this.push({ ...latest, corrects: from < rows.end }, batch);
    state.unvalued =
      latest && latest !== valued.at(-1) ? { time: latest.time, members: latest.members } : undefined;
    if (from === rows.end && valued.length === 0) return;
    const time = Math.min(from < rows.end ? rows.at(from, TIME) : Infinity, valued[0]?.time ?? Infinity);
    this.#noteRestated(latest ? { time, fixings: corrected } : { time, takenBack: rows.end - from });
    history.splice(
      from,
      rows.end,
      valued.map((each) => this.#rowOf(each, each.run).slice()),
    );
    if (!quiet) this.#republish(time, batch, false);
  }

  /** Publishes again, if an estimate has covered a `time` that changed. */
  #republish(time: number, batch: EstimateBatch, mustRefilter: boolean): void {
    const { every } = this.#config.settings;
    if (!every || this.history.rows.end === 0) return;
    if (!this.#isEachStep(every) && this.#periodsAfter(time, every) <= 0) return;
    if (mustRefilter || !this.#isEachStep(every)) this.history.refilter();
    this.#publish(batch);
  }

  /** The `final` estimate, unless every observation has been taken back. */
  finish(): Estimate[] {
    this.history.refilter();
    return this.history.rows.end > 0 && !this.#isEarly() ? [this.#estimate(true)] : [];
  }

  /** In the place of the last estimate that a warm-up left unmade, one of the window as it stands. */
  catchUp(): Estimate[] {
    const { state } = this;
    if (state.skipped === undefined || this.#config.settings.emitFrom || this.history.rows.end === 0)
      return [];
    state.sequence--;
    return [this.#estimate()];
  }

  /** Adds the estimate that is due. One that is not wanted is not computed. */
  #publish(batch: EstimateBatch): void {
    const { state } = this;
    const { emitFrom } = this.#config.settings;
    if (emitFrom ? !this.#isEarly() : !batch.warmingUp) return void batch.estimates.push(this.#estimate());
    state.skipped = this.#time();
    state.restated = undefined;
    // A feed goes on from its history's numbers. A reader who waits for `emitFrom` expects a symbol to start at 1.
    if (!emitFrom) state.sequence++;
  }

  #isEarly(): boolean {
    return this.#time() < (this.#config.settings.emitFrom?.first ?? -Infinity);
  }

  /** That of an estimate made now. */
  #time(): number {
    return this.state.unvalued?.time ?? (this.history.latestTime as number);
  }

  /** The next estimate in sequence. */
  #estimate(final = false): Estimate {
    const { state } = this;
    const { rates } = this.history;
    state.sequence++;
    const estimate = estimateOf({ symbol: this.#symbol, config: this.#config, rates, state }, final);
    state.skipped = state.restated = undefined;
    return estimate;
  }

  #add(observation: Observation): void {
    const { state, history } = this;
    const { time, rate, members } = observation;
    state.unvalued = Number.isNaN(rate) ? { time, members } : undefined;
    if (state.unvalued) return;
    history.add(this.#rowOf(observation, observation.run), observation);
    state.stepsPerYear = observation.stepsPerYear;
    state.yearAssumed = observation.yearAssumed;
  }

  /** Valid until the next call. */
  #rowOf(
    { time, rate, members, covariates }: Pick<Observation, 'time' | 'rate' | 'members' | 'covariates'>,
    run: number,
  ): Float64Array {
    const row = this.#row;
    row[TIME] = time;
    row[RATE] = rate;
    row[RUN] = run;
    let field = MEMBERS;
    if (members) for (const member of members) row[field++] = member ?? NaN;
    for (const name of this.state.covariates) row[field++] = covariates?.[name] ?? NaN;
    return row;
  }

  #endBurst(burst: Burst, next: Observation, batch: EstimateBatch): void {
    const misdated = undoMisdated(this.history, burst, next, batch);
    if (misdated.length) this.#noteRestated({ time: misdated[0].time, takenBack: misdated.length });
    this.history.refilter();
    this.state.burst = undefined;
  }

  #isEachStep(every: Span | 'step'): every is 'step' {
    const { fixings, step } = this.state.clock;
    return every === 'step' || (fixings && lengthOf(every) <= Math.min(step, DAY));
  }

  /** By how many periods the latest step is later than `time`; 0 if there is no row. */
  #periodsAfter(time: number, every: Span): number {
    const { shift } = this.state.clock;
    if (this.history.latestTime === undefined) return 0;
    return periodOf(this.#time() + shift, every) - periodOf(time + shift, every);
  }

  /** Before a live symbol's first estimate, nobody has seen the past that changed. */
  #noteRestated(change: Partial<Restated> & { time: number }): void {
    const { state } = this;
    if (state.sequence > 0 || !this.#config.settings.every)
      state.restated = addRestated(state.restated, change);
  }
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
