import { SETTLING_TIMES, slotOf } from '../observe/clock.ts';
import type { Observation } from '../observe/observation.ts';
import type { Joining, Pace, Value } from './messages.ts';
import { countOpenStep, newOpenTime, type OpenTime, rewindOpenTime } from './open-time.ts';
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
const KEPT_STEPS = 4096;

/** Observations in the place of all from a slot on, because so many steps were `corrected`. */
export interface Replacement {
  slot: number;
  observations: Observation[];
  corrected: number;
  quiet: boolean;
}

/** Where a basket's observations go. */
export interface Sink {
  push(observation: Observation): void;
  /** The observations held from `before` rows ahead of a slot up to `until`; undefined if that slot can no longer change. */
  past(slot: number, reach: { before: number; until: number }): ValuedStep[] | undefined;
  replace(replacement: Replacement): void;
}

/** Plain JSON. */
export interface LedgerState extends ValuationState, Pick<Joining, 'clock' | 'covariateNames'> {
  /** The latest step's slot and pace. */
  frontier: number | null;
  pace: Pace | null;
  /** The observations so far, and the latest steps that gave none. */
  count: number;
  unused: Step[];
  /** The latest slot that was dropped from them. */
  forgotten?: number;
  openTime: OpenTime;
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
      openTime: newOpenTime(),
    };
  }

  hasPassed(slot: number): boolean {
    return slot <= (this.state.frontier ?? -Infinity);
  }

  /** Takes the next step, from the values of the members that have one. */
  add(slot: number, values: (Value | undefined)[]): void {
    const given = values.filter((value) => value !== undefined);
    // A member without weight has a say only where no other has a value.
    const weighted = values.flatMap((value, at) => (value && this.terms.weights[at] !== 0 ? value : []));
    const counted = weighted.length > 0 ? weighted : given;
    const step = {
      slot,
      time: this.#latest(counted, slot),
      rates: values.map((value) => value?.rate ?? null),
      covariates: given.find(({ covariates }) => covariates)?.covariates,
    };
    const observation = this.#observe(step, (this.state.pace = this.#paceOf(counted)));
    if (!observation) return;
    this.state.count++;
    this.#sink.push(observation);
  }

  /** Whether a step that has passed can still be changed. */
  canCorrect(slot: number): boolean {
    return (
      slot > (this.state.forgotten ?? -Infinity) &&
      this.#sink.past(slot, { before: 0, until: slot }) !== undefined
    );
  }

  /** Takes values of the member at `index` for steps that can be corrected, in one repair. */
  correct(index: number, given: Value[]): void {
    const latest = [...new Map(given.map((value) => [value.slot, value])).values()];
    const values = latest.filter(
      ({ slot, rate }) => this.canCorrect(slot) && (this.#stepAt(slot)?.rates[index] ?? null) !== rate,
    );
    if (values.length === 0) return;
    const from = values.reduce((least, { slot }) => Math.min(least, slot), Infinity);
    const steps = new Map((this.#rewind(from) as Step[]).map((step) => [step.slot, step]));
    for (const { slot, time, rate } of values) {
      const step = steps.get(slot) ?? { slot, time, rates: this.terms.weights.map(() => null) };
      steps.set(slot, {
        ...step,
        time: this.#latest([step, { time }], slot),
        rates: step.rates.with(index, rate),
      });
    }
    const quiet = values.every((value) => value.quiet);
    const pace = { ...(this.state.pace as Pace), quiet };
    const observations = [...steps.values()]
      .filter(({ rates }) => rates.some((rate) => rate !== null))
      .sort((a, b) => a.slot - b.slot)
      .flatMap((step) => this.#observe(step, pace) ?? []);
    this.#sink.replace({ slot: from, observations, corrected: values.length, quiet });
  }

  /** Undoes the steps from a slot on, and gives them. */
  takeBack(slot: number, quiet: boolean): Step[] {
    const later = this.hasPassed(slot) && this.#rewind(slot);
    if (later) this.#sink.replace({ slot, observations: [], corrected: 0, quiet });
    return later || [];
  }

  /** A step's time: the latest of its members', whose days may begin at slightly different hours. */
  #latest(values: { time: number }[], slot: number): number {
    const within = values.filter(({ time }) => slotOf(time, this.state.clock) === slot);
    return Math.max(...(within.length ? within : values).map(({ time }) => time));
  }

  #paceOf(values: Value[]): Pace {
    const { clock, count } = this.state;
    const least = (field: 'next' | 'provisional' | 'stepsPerYear'): number | undefined => {
      const found = Math.min(...values.map((value) => value[field] ?? Infinity));
      return found === Infinity ? undefined : found;
    };
    const isYoung = count < SETTLING_TIMES - 1;
    return {
      quiet: isYoung
        ? (clock.fixings && this.terms.settling) || values.some(({ quiet }) => quiet)
        : values.every(({ quiet }) => quiet),
      next: least('next'),
      provisional: least('provisional'),
      stepsPerYear: this.terms.stepsPerYear ?? (least('stepsPerYear') as number),
      yearAssumed: !this.terms.stepsPerYear && values.some(({ yearAssumed }) => yearAssumed),
    };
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
    const { rate, rebased } = typeof valued === 'string' ? { rate: NaN, rebased: true } : valued;
    const isSpanned =
      last &&
      (clock.fixings || step.slot === last.slot + 1) &&
      (clock.gaps === 'none' || time - last.time <= clock.maxGap);
    const run = isSpanned && !rebased ? 1 : 0;
    const countsOpenTime = !clock.fixings && !this.terms.stepsPerYear && !Number.isNaN(rate);
    const gap = last && !isSpanned ? time - last.time : 0;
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
      ...(countsOpenTime && countOpenStep(state.openTime, { slot: step.slot, time, gap }, clock)),
    };
  }

  /** Keeps a step that gave no observation, for as long as a member can fill it in. */
  #keep(step: Step): void {
    const { state } = this;
    const { unused } = state;
    unused.push(step);
    while (
      unused.length > this.terms.grace + 1 &&
      (unused.length > KEPT_STEPS || !this.canCorrect(unused[0].slot))
    )
      state.forgotten = unused.shift()?.slot;
  }

  #stepAt(slot: number): Step | undefined {
    const isAt = (step: Step): boolean => step.slot === slot;
    return this.#sink.past(slot, { before: 0, until: slot + 1 })?.find(isAt) ?? this.state.unused.find(isAt);
  }

  /** Goes back to before a slot, and gives the steps from there on; or undefined if it cannot. */
  #rewind(slot: number): Step[] | undefined {
    const { state, terms } = this;
    const past = this.#sink.past(slot, { before: terms.grace + 1, until: Infinity });
    if (!past) return undefined;
    const from = Math.min(slot, past[0]?.slot ?? -Infinity);
    const steps = [...past, ...state.unused.filter((step) => step.slot >= from)].sort(
      (a, b) => a.slot - b.slot,
    );
    const earlier = steps.filter((step) => step.slot < slot);
    Object.assign(state, newValuation(terms));
    for (const step of earlier) age(state, step, terms);
    state.last = past.findLast((step) => step.slot < slot) ?? null;
    state.frontier = earlier.at(-1)?.slot ?? null;
    state.unused = state.unused.filter((step) => step.slot < slot);
    state.forgotten &&= Math.min(state.forgotten, slot - 1);
    rewindOpenTime(state.openTime, slot);
    return steps
      .slice(earlier.length)
      .map(({ slot, time, rates, covariates }) => ({ slot, time, rates, covariates }));
  }
}
