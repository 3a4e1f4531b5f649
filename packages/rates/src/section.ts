import type { Restorable, Summary } from '@driftline/core';
import type { OptionGroup } from '@driftline/schema';
import type { Moves, Path } from './path.ts';
import type { CommonCode } from './record/common-notes.ts';
import type { Declaration } from './record/declaration.ts';
import type { Estimate } from './record/estimate.ts';
import type { RateSettings } from './settings.ts';
import type { EventCalendar } from './events.ts';

/** A symbol that is a weighted sum of others. */
export interface Basket {
  members: string[];
  weights: number[];
  /** In years, where known. */
  tenors: (number | null)[];
}

/** What is fixed for a symbol before its first observation. */
export interface Setup {
  settings: RateSettings;
  /** Milliseconds between observations; nominal for daily and slower data. */
  step: number;
  intraday: boolean;
  /** The half-life in milliseconds, under exponential forgetting. */
  halfLife?: number;
  /** The symbol's `--events`. */
  events: EventCalendar;
  basket?: Basket;
}

/** Observations to fold: those of `path` from position `from` on. Earlier ones are there for lags. */
export interface Chunk {
  path: Path;
  from: number;
  /** The one-step moves that end in the chunk. */
  moves: Moves;
  /** The `columns` of the filters that have any, by filter name, for the same observations as `path`. */
  filtered: Record<string, Float64Array[]>;
}

/** State that is stored with a symbol. What is stored under another name or version is rebuilt from the rows held. */
export interface Stored<State> {
  /** It must name any option that shapes the state, as in `floor:0.25`. Sections that give one name share one copy. */
  name: string;
  /** Raise it when the state changes its form or its meaning. Default 1. */
  version?: number;
  create(setup: Setup): State;
}

/** Running sums over the window, which sections read. */
export interface Statistic<S extends Summary = Summary> extends Stored<S> {
  /** The longest lag that `fold` reads, in steps. Default 1. */
  lookback?: number;
  fold(summary: S, chunk: Chunk, setup: Setup): void;
}

/** One observation, as a filter sees it. `run` is as in `Path`. */
export interface Step {
  time: number;
  rate: number;
  run: number;
  /** Of a basket: each member's rate, or NaN for one that is silent or has not started. */
  members?: ArrayLike<number>;
}

/** Recursive state, which forgets at its own pace whatever the window. */
export interface Filter<State extends Restorable = Restorable> extends Stored<State> {
  /**
   * Takes in the next observation, in constant time. One that is corrected is undone first. Without `update`, the
   * section's `read` moves the state on, as a fit does that starts from the last one.
   */
  update?(state: State, step: Step, setup: Setup): void;
  /** A copy is taken for each estimate. Default: through a snapshot. */
  copy?(state: State): State;
  /** Called when it has been rebuilt from the rows held, which earlier estimates have covered. */
  afterRebuild?(state: State): void;
  /**
   * Numbers to keep with each of the window's rows, so that a statistic can sum what the filter made of it at the time.
   * `of` is given the state before the step, and must not change it. The statistic's version must rise with the filter's.
   */
  columns?: { count: number; of(state: State, step: Step): ArrayLike<number> };
}

/** What a section or a feature reads. What is not listed here, or by something that it needs, may not be there. */
export interface Inputs {
  /** The features that it asks for, and the sections whose fields it reads. */
  needs?(settings: RateSettings): (Feature | Section)[];
  statistics?(setup: Setup): Statistic[];
  filters?(setup: Setup): Filter[];
  /** How many single observations it wants in `recent`, if more than 2,048. */
  keeps?: number | ((settings: RateSettings) => number);
  /** The settings that can change its figures, given the others. They make `config`. Default: a section's `options`. */
  shapedBy?(settings: RateSettings): Record<string, unknown>;
}

/** A quantity that several sections read, such as the quote noise. `context.shared` works it out once per estimate. */
export interface Feature<Value = unknown> extends Inputs {
  (context: Context): Value;
}

/** Declares a `Feature`. */
export function feature<Value>(inputs: Inputs, derive: (context: Context) => Value): Feature<Value> {
  return Object.assign(derive, inputs);
}

/** Remembers what follows from the settings alone, such as a filter that they name, since every estimate asks for it. */
export function bySettings<Value extends object>(
  derive: (settings: RateSettings) => Value,
): (settings: RateSettings) => Value {
  const found = new WeakMap<RateSettings, Value>();
  return (settings) => found.get(settings) ?? (found.set(settings, derive(settings)).get(settings) as Value);
}

/** What a section may read when an estimate is due. */
export interface Context<Code extends string = never> extends Setup {
  stepsPerYear: number;
  /** At the pace of the latest steps, which differs from the window's after a change of frequency. */
  stepsPerYearNow: number;
  /** Observations in the window. */
  observations: number;
  /** The window's latest observations: all of them, up to 2,048 or as many as the section `keeps`. */
  recent: Path;
  /** The fields that earlier sections gave. */
  estimate: Partial<Estimate>;
  /** The window's summary for a statistic. Read it; do not change it. */
  sums<S extends Summary>(statistic: Statistic<S>): S;
  /** A filter's state, as of the latest observation. */
  state<State extends Restorable>(filter: Filter<State>): State;
  shared<Value>(feature: Feature<Value>): Value;
  note: (code: Code | CommonCode, field: string, message: string) => void;
}

/** The context of the section that a declaration describes: its notes may carry the declared codes. */
export type ContextOf<Declared extends Declaration> = Context<keyof Declared['notes'] & string>;

/** What computes one part of the estimate. It reads no clock, so the same ticks and options give the same bytes. */
export interface Section<
  Declared extends Declaration = Declaration,
  Options extends OptionGroup = OptionGroup,
> extends Inputs {
  /** Its fields and note codes. A section of your own, for `estimateRates`, can do without. */
  declaration?: Declared;
  /** The options that it adds to the command. */
  options?: Options;
  /** The name by which `--with` turns it on, if it is off by default. */
  onRequest?: string;
  /** Default: always. */
  active?(setup: Pick<Setup, 'settings'>): boolean;
  /** Throws a UsageError if it is on, and options that are valid alone do not go together. */
  check?(settings: RateSettings): void;
  read(context: ContextOf<Declared>): Partial<Estimate>;
}
