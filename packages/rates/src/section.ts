import type { Summary } from '@driftline/core';
import type { Estimate } from '@driftline/schema';
import type { Moves, Path } from './path.ts';
import type { RateSettings } from './settings.ts';

/** What is fixed for a symbol before its first observation. */
export interface Setup {
  settings: RateSettings;
  /** Milliseconds between observations; nominal for daily and slower data. */
  step: number;
  intraday: boolean;
  /** The half-life in milliseconds, under exponential forgetting. */
  halfLife?: number;
}

/** Observations to fold: those of `path` from position `from` on. Earlier ones are there for lags. */
export interface Chunk {
  path: Path;
  from: number;
  /** The one-step moves that end in the chunk. */
  moves: Moves;
}

/** Running sums that sections read. Sections that list the same statistic share one copy. */
export interface Statistic<S extends Summary = Summary> {
  /** Its key in stored state. */
  name: string;
  /** The longest lag that `fold` reads, in steps. Default 1. */
  lookback?: number;
  create(setup: Setup): S;
  fold(summary: S, chunk: Chunk, setup: Setup): void;
}

/** What a section may read when an estimate is due. */
export interface Context extends Setup {
  stepsPerYear: number;
  /** Observations in the window. */
  observations: number;
  /** The window's latest observations: all of them, up to 2,048 or the most that any section `keeps`. */
  recent: Path;
  /** The fields that earlier sections gave. */
  estimate: Partial<Estimate>;
  /** The window's summary for a statistic that an active section listed. Read it; do not change it. */
  sums<S extends Summary>(statistic: Statistic<S>): S;
  /** `derive(context)`, computed once per estimate however many sections ask. */
  shared<Value>(derive: (context: Context) => Value): Value;
  note(code: string, field: string, message: string): void;
}

/**
 * One part of the estimate. `read` is a pure function of its context, with no warm start and no clock: that is
 * why a sliding window equals a fresh run, and why a restart gives the same bytes.
 */
export interface Section {
  /** Default: always. */
  active?(setup: Setup): boolean;
  statistics(setup: Setup): Statistic[];
  /** How many single observations it wants in `recent`, if more than 2,048. */
  keeps?: number;
  read(context: Context): Partial<Estimate>;
}
