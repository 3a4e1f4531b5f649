import { slotOf } from '../observe/clock.ts';
import type { Observation } from '../observe/observation.ts';
import type { Joining, Pace, Value } from './messages.ts';
import {
  age,
  newValuation,
  type Step,
  type Terms,
  value,
  type ValuationState,
  type ValuedStep,
} from './valuation.ts';

/** The most steps without an observation that are kept. */
const KEPT_STEPS = { fixings: 4096, sampled: 256 };

/** Where a basket's observations go. */
export interface Sink {
  push(observation: Observation): void;
  /** The observations held from `before` rows ahead of a slot up to `until`; undefined if that slot can no longer change. */
  past(slot: number, reach: { before: number; until: number }): ValuedStep[] | undefined;
  /** Puts observations in the place of all from a slot on. */
  replace(slot: number, observations: Observation[], quiet: boolean): void;
}

/** Plain JSON. */
export interface LedgerState extends ValuationState, Pick<Joining, 'clock' | 'covariateNames'> {
  /** The latest step's slot and pace. */
  frontier: number | null;
  pace: Pace | null;
  /** The observations so far, and the latest steps that gave none. */
  count: number;
  unused: Step[];
}

/** A basket's steps in order of time: it values each, and values them again when a member changes its past. */
export class Ledger {
  readonly state: LedgerState;
  readonly terms: Terms;
  readonly #symbol: string;
  readonly #sink: Sink;

  constructor(symbol: string, terms: Terms, sink: Sink, state: LedgerState) {
    this.#symbol = symbol;
    this.terms = terms;
    this.#sink = sink;
    this.state = state;
  }

  static open(
    terms: Terms,
    { clock, covariateNames }: Pick<Joining, 'clock' | 'covariateNames'>,
  ): LedgerState {
    return {
      ...newValuation(terms),
      clock: { ...clock },
      covariateNames,
      frontier: null,
      pace: null,
      count: 0,
      unused: [],
    };
  }

  hasPassed(slot: number): boolean {
    return slot <= (this.state.frontier ?? -Infinity);
  }

  add(step: Step, pace: Pace): void {
    const observation = this.#observe(step, (this.state.pace = pace));
    if (!observation) return;
    this.state.count++;
    this.#sink.push(observation);
  }

  /** Takes the value of the member at `index` for a step that has passed. */
  correct(index: number, { slot, time, rate, broken, quiet }: Value): void {
    const held = this.#stepsFrom(slot, { before: 0, until: slot + 1 });
    if (!held || (held.find((step) => step.slot === slot)?.rates[index] ?? null) === rate) return;
    const later = this.#rewind(slot) as Step[];
    if (later[0]?.slot !== slot)
      later.unshift({ slot, time, broken, rates: this.terms.weights.map(() => null) });
    later[0] = {
      ...later[0],
      time: this.latest([later[0].time, time], slot),
      rates: later[0].rates.with(index, rate),
    };
    const pace = { ...(this.state.pace as Pace), quiet };
    const steps = later.filter(({ rates }) => rates.some((each) => each !== null));
    this.#sink.replace(
      slot,
      steps.flatMap((step) => this.#observe(step, pace) ?? []),
      quiet,
    );
  }

  /** Undoes the steps from a slot on, and gives them. */
  takeBack(slot: number, quiet: boolean): Step[] {
    const later = this.hasPassed(slot) && this.#rewind(slot);
    if (later) this.#sink.replace(slot, [], quiet);
    return later || [];
  }

  /** A step's time: the latest of its members', whose days may begin at slightly different hours. */
  latest(times: number[], slot: number): number {
    const within = times.filter((time) => slotOf(time, this.state.clock) === slot);
    return Math.max(...(within.length ? within : times));
  }

  #observe(step: Step, pace: Pace): Observation | undefined {
    const { state } = this;
    const { clock, covariateNames, last } = state;
    const valued = value(state, step, this.terms);
    state.frontier = step.slot;
    if (typeof valued === 'string') {
      this.#keep(step);
      if (valued === 'skipped') return undefined;
    }
    const { time, rates: members, covariates } = step;
    const { rate, broken } = typeof valued === 'string' ? { rate: NaN, broken: true } : valued;
    const isSpanned =
      last &&
      (clock.fixings
        ? clock.gaps === 'none' || time - last.time <= clock.maxGap
        : step.slot === last.slot + 1);
    const run = isSpanned && !broken ? 1 : 0;
    return {
      symbol: this.#symbol,
      time,
      rate,
      members,
      covariates,
      run,
      corrects: false,
      clock,
      covariateNames,
      ...pace,
    };
  }

  /** Keeps a step that gave no observation, for as long as a member can fill it in. */
  #keep(step: Step): void {
    const { unused, clock } = this.state;
    const isOutOfReach = ({ slot }: Step): boolean => !this.#sink.past(slot, { before: 0, until: slot });
    unused.push(step);
    const most = KEPT_STEPS[clock.fixings ? 'fixings' : 'sampled'];
    while (unused.length > this.terms.grace + 1 && (unused.length > most || isOutOfReach(unused[0])))
      unused.shift();
  }

  #stepsFrom(slot: number, reach: { before: number; until: number }): (Step | ValuedStep)[] | undefined {
    const past = this.#sink.past(slot, reach);
    const from = Math.min(slot, past?.[0]?.slot ?? -Infinity);
    const unused = this.state.unused.filter((step) => step.slot >= from && step.slot < reach.until);
    return past && [...past, ...unused].sort((a, b) => a.slot - b.slot);
  }

  /** Goes back to before a slot, and gives the steps from there on; or undefined if it cannot. */
  #rewind(slot: number): Step[] | undefined {
    const { state, terms } = this;
    const steps = this.#stepsFrom(slot, { before: terms.grace + 1, until: Infinity });
    if (!steps) return undefined;
    const earlier = steps.filter((step) => step.slot < slot);
    Object.assign(state, newValuation(terms));
    for (const step of earlier) age(state, step, terms);
    state.last = earlier.findLast((step) => 'rate' in step) ?? null;
    state.frontier = earlier.at(-1)?.slot ?? null;
    state.unused = state.unused.filter((step) => step.slot < slot);
    return steps
      .slice(earlier.length)
      .map(({ slot, time, rates, broken, covariates }) => ({ slot, time, rates, broken, covariates }));
  }
}
