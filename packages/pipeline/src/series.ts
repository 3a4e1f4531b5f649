import { DAY, lengthOf, periodOf } from '@driftline/core';
import { RateWindow, readFigures } from '@driftline/rates';
import type { Estimate } from '@driftline/rates/record';
import { formatTime } from '@driftline/schema';
import type { Clock } from './observe/clock.ts';
import type { Observation } from './observe/observation.ts';
import type { SymbolConfig } from './options.ts';
import { elapsed, unusualPace } from './pace.ts';
import { windowNotes } from './window-notes.ts';

/** Plain JSON: all of a series but its window. */
export interface SeriesState {
  clock: Clock;
  covariates: string[];
  /** Estimates published so far. */
  sequence: number;
  stepsPerYear: number;
  yearAssumed: boolean;
}

/** One symbol's observations to estimates: its window, and when an estimate is due. */
export class Series {
  readonly state: SeriesState;
  readonly rates: RateWindow;
  readonly #symbol: string;
  readonly #config: SymbolConfig;
  readonly #row: Float64Array;
  /** Whether the window's own pace may overrule the clock's year. */
  readonly #paced: boolean;

  constructor(symbol: string, config: SymbolConfig, state: SeriesState) {
    const { settings } = config;
    const { step, intraday } = state.clock;
    this.state = state;
    this.#symbol = symbol;
    this.#config = config;
    this.#paced = !intraday && settings.stepsPerYear === undefined;
    this.#row = new Float64Array(3 + state.covariates.length);
    this.rates = new RateWindow(config.plan, {
      symbol,
      spec: settings.window,
      step,
      intraday,
      covariates: state.covariates,
      statistics: this.#paced ? [elapsed] : [],
    });
  }

  /** Adds an observation, and to `estimates` any that it makes due. */
  push(observation: Observation, estimates: Estimate[]): void {
    const { time, next, quiet, clock } = observation;
    const every = quiet ? undefined : this.#config.settings.every;
    if (every === undefined) return this.#add(observation);

    if (every === 'step' || (!clock.intraday && lengthOf(every) <= DAY)) {
      this.#add(observation);
      estimates.push(this.estimate());
    } else if (next !== undefined) {
      this.#add(observation);
      if (periodOf(next, every) > periodOf(time, every)) estimates.push(this.estimate());
    } else {
      // Only the next fixing shows that a period is over.
      const { rows } = this.rates.window;
      const over =
        rows.end > 0 &&
        periodOf(time + clock.shift, every) > periodOf(rows.at(rows.end - 1, 0) + clock.shift, every);
      if (over) estimates.push(this.estimate());
      this.#add(observation);
    }
  }

  /** The next estimate in sequence. */
  estimate(final = false): Estimate {
    const { rates, state } = this;
    const { rows, count: observations, firstTime } = rates.window;
    const pace = this.#paced ? unusualPace(rates.sums(elapsed), state.stepsPerYear) : undefined;
    const stepsPerYear = pace ?? state.stepsPerYear;
    const figures = readFigures(rates, { stepsPerYear, containErrors: true });
    figures.notes.push(...windowNotes(this.#config.settings.window, state, pace));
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

  #add({ time, rate, run, covariates, corrects, stepsPerYear, yearAssumed }: Observation): void {
    const { state } = this;
    const row = this.#row;
    row[0] = time;
    row[1] = rate;
    const { rows } = this.rates.window;
    const before = rows.end - (corrects ? 2 : 1);
    row[2] =
      before < rows.start
        ? run
        : this.rates.setup.events.runAfter(
            { time: rows.at(before, 0), run: rows.at(before, 2) },
            { time, run },
          );
    for (let field = 3; field < row.length; field++)
      row[field] = covariates?.[state.covariates[field - 3]] ?? NaN;
    if (corrects) this.rates.replaceLast(row);
    else this.rates.append(row);
    state.stepsPerYear = stepsPerYear;
    state.yearAssumed = yearAssumed;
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
