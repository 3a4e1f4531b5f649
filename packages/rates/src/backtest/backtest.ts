import { isFailure } from '@driftline/core';
import { formatTime, instant, numeric, option, parseOptions } from '@driftline/schema';
import * as z from 'zod';
import { EventCalendar, eventsOption, type MarketEvent } from '../events.ts';
import type { Step } from '../section.ts';
import { feedStep } from '../sections/forecast/filter.ts';
import type { NoForecast } from '../sections/forecast/forecast.ts';
import { DEFAULT_HORIZONS, DEFAULT_PROBABILITIES } from '../record/forecast-levels.ts';
import type { Spacing } from '../sections/forecast/schedule.ts';
import { VolFilter } from '../sections/forecast/vol-filter.ts';
import { Ewma, HistoricalSimulation } from './benchmarks.ts';
import { HorizonScores } from './horizon-scores.ts';
import type { Outcome, Score } from './scorecard.ts';

/** Basel asks for a year of history behind a value at risk. */
const WARM_UP = 250;
/** With fewer outcomes a 1% tail expects under five exceptions, the usual least for a chi-square approximation. */
const FEW_OUTCOMES = 500;

/** The declarations of the options that say when a backtest starts to score. */
export const backtestOptions = {
  warmUp: option(numeric(z.int('expected a whole number of moves').min(0)).default(WARM_UP), {
    value: 'N',
    help: 'the moves to learn from before any is scored',
  }),
  scoreFrom: option(instant.optional(), {
    value: 'DATE',
    help: 'learn from earlier data, and score the moves from this date',
  }),
};

/** What a `Backtest` is fed, and what it scores. */
export interface BacktestOptions extends Spacing {
  /** In steps; by default 1 and 10. */
  horizons?: readonly number[];
  events?: readonly MarketEvent[];
  /** It picks the symbol's own events. */
  symbol?: string;
  /** Those of a basket, whose events count too. */
  members?: string[];
  /** The moves to learn from before any is scored; by default 250. */
  warmUp?: number;
  /** Epoch milliseconds. Moves that end earlier are only learnt from. */
  scoreFrom?: number;
  /** Called with each outcome that is scored. */
  onOutcome?: (outcome: Outcome) => void;
}

/** One step's rate, as `toObservations` gives it. */
export interface BacktestStep extends Omit<Step, 'members'> {
  /** It takes the place of the latest observation. */
  corrects?: boolean;
  /** No estimate is published for it, so no forecast from it is scored. */
  quiet?: boolean;
}

/** How the forecast did at one horizon. */
export interface BacktestResult {
  steps: number;
  /** Null if nothing could be scored; a note says why. */
  total: Score | null;
  /** By the UTC year in which an outcome ends, with the coverage of the 1% and 99% quantiles alone. */
  years: (Score & { year: number })[];
  notes: { code: string; message: string }[];
}

interface Horizon {
  steps: number;
  scores: HorizonScores;
  /** The forecasts that wait for their outcome, with the observation that they were made at and the steps since. */
  open?: { origin: Step; elapsed: number; quantiles: Outcome['quantiles'] };
}

/**
 * Scores one symbol's forecast against what happened, beside the EWMA and historical simulation on the same outcomes.
 * The forecasts are those of the estimates. A horizon's outcomes do not overlap: each starts where the last ended,
 * so that under a right forecast the exceptions are independent, as the tests assume. None spans a gap or a roll.
 * Memory is constant, but for a few counts a year.
 */
export class Backtest {
  readonly #options: BacktestOptions & { warmUp: number; scoreFrom: number };
  readonly #events: EventCalendar;
  readonly #filter: VolFilter;
  readonly #ewma = new Ewma();
  readonly #historical = new HistoricalSimulation();
  readonly #horizons: Horizon[];
  /** The latest observation waits here, because it may yet be corrected. */
  #held?: BacktestStep;
  #previous?: BacktestStep;
  #moves = 0;
  /** The moves after the warm-up, and those of them that had no forecast, by the reason. */
  #due = 0;
  readonly #unforecast = new Map<string, { moves: number; latest: NoForecast }>();

  constructor(options: BacktestOptions) {
    const { step, intraday, horizons = DEFAULT_HORIZONS, scoreFrom = -Infinity } = options;
    const { warmUp, events } = parseOptions(
      { warmUp: backtestOptions.warmUp, events: eventsOption },
      { warmUp: options.warmUp, events: options.events },
    );
    if (typeof scoreFrom !== 'number' || Number.isNaN(scoreFrom))
      throw new RangeError(`scoreFrom must be epoch milliseconds, not ${scoreFrom}`);
    this.#options = { ...options, warmUp, scoreFrom };
    this.#events = new EventCalendar(events, options);
    this.#filter = new VolFilter({ step, intraday, horizons });
    this.#horizons = horizons.map((steps) => ({ steps, scores: new HorizonScores(), open: undefined }));
  }

  update(observation: BacktestStep): void {
    if (this.#held && !observation.corrects) this.#take(this.#held);
    this.#held = observation;
  }

  /** Takes the latest observation as final, and gives a result for each horizon. */
  finish(): BacktestResult[] {
    if (this.#held) this.#take(this.#held);
    this.#held = undefined;
    return this.#horizons.map(({ steps, scores }) => {
      const { total, years } = scores.read();
      return { steps, total, years, notes: this.#notes(steps, total?.outcomes ?? 0) };
    });
  }

  #take(observation: BacktestStep): void {
    const { time, rate, quiet } = observation;
    const { step, warmUp, scoreFrom } = this.#options;
    const previous = this.#previous;
    const run = previous ? this.#events.runAfter(previous, observation) : observation.run;
    const current = (this.#previous = { time, rate, run, quiet });
    if (previous && run > 0) {
      if (this.#moves++ >= warmUp && time >= scoreFrom && !previous.quiet) this.#forecast(previous);
      this.#score(current);
      this.#ewma.update(rate - previous.rate);
      this.#historical.update(rate - previous.rate);
    } else for (const horizon of this.#horizons) horizon.open = undefined;
    feedStep(this.#filter, current, { events: this.#events, step });
  }

  /** Opens an outcome at each horizon that has none. No forecaster has seen anything after `origin`. */
  #forecast(origin: Step): void {
    this.#due++;
    for (const horizon of this.#horizons) {
      if (horizon.open) continue;
      const forecast = this.#filter.quantiles(horizon.steps, this.#events.between);
      if (isFailure(forecast)) {
        const moves = (this.#unforecast.get(forecast.reason)?.moves ?? 0) + 1;
        this.#unforecast.set(forecast.reason, { moves, latest: forecast });
        return;
      }
      const ewma = this.#ewma.quantiles(DEFAULT_PROBABILITIES, horizon.steps);
      const historical = this.#historical.quantiles(DEFAULT_PROBABILITIES, horizon.steps);
      if (ewma && historical)
        horizon.open = { origin, elapsed: 0, quantiles: { forecast, ewma, historical } };
    }
  }

  /** Scores the outcomes that `current` completes. */
  #score(current: Step): void {
    for (const horizon of this.#horizons) {
      const { steps, open } = horizon;
      if (!open || ++open.elapsed < steps) continue;
      const { origin, quantiles } = open;
      const change = current.rate - origin.rate;
      const outcome = { steps, start: origin.time, end: current.time, change, quantiles };
      horizon.open = undefined;
      horizon.scores.update(outcome);
      this.#options.onOutcome?.(outcome);
    }
  }

  #notes(steps: number, outcomes: number): BacktestResult['notes'] {
    const { warmUp, scoreFrom } = this.#options;
    const notes = [...this.#unforecast].map(([code, { moves, latest }]) => ({
      code,
      message: `${moves} of ${this.#due} steps had no forecast to score. ${latest.message}`,
    }));
    const note = (code: string, message: string): number => notes.push({ code, message });
    if (this.#moves <= warmUp)
      note('short-history', `There are ${this.#moves} moves, and the first ${warmUp} are the warm-up.`);
    else if (this.#due === 0 && scoreFrom > -Infinity)
      note('no-outcomes', `No move ends on or after ${formatTime(scoreFrom)}.`);
    else if (outcomes === 0 && notes.length === 0)
      note('no-outcomes', `No ${steps}-step change was complete before a gap, a roll or the end.`);
    else if (outcomes > 0 && outcomes < FEW_OUTCOMES)
      note(
        'few-outcomes',
        `With under ${FEW_OUTCOMES} outcomes, the tests at 1% and 99% are weak and their p-values rough.`,
      );
    return notes;
  }
}
