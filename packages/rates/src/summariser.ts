import type { Fold, Summary } from '@driftline/core';
import type { Estimate, Note } from '@driftline/schema';
import { movesOf, type Path } from './path.ts';
import { sections as registered } from './registry.ts';
import type { Context, Section, Setup, Statistic } from './section.ts';

/** The summaries of several statistics, as one. */
export class SummarySet implements Summary<Record<string, unknown>> {
  readonly parts: Map<string, Summary>;

  constructor(parts: Map<string, Summary>) {
    this.parts = parts;
  }

  get<S extends Summary>({ name }: Statistic<S>): S {
    return this.parts.get(name) as S;
  }

  merge(later: SummarySet): void {
    for (const [name, part] of this.parts) part.merge(later.parts.get(name) as Summary);
  }

  decay(factor: number): void {
    for (const part of this.parts.values()) part.decay(factor);
  }

  snapshot(): Record<string, unknown> {
    return Object.fromEntries([...this.parts].map(([name, part]) => [name, part.snapshot()]));
  }

  restore(snapshot: Record<string, unknown>): void {
    for (const [name, part] of this.parts) part.restore(snapshot[name]);
  }
}

/** The part of an estimate that sections give. */
export type Figures = Omit<
  Estimate,
  'version' | 'symbol' | 'time' | 'sequence' | 'config' | 'final' | 'unit' | 'window'
>;

/** The required fields, with nothing known. */
function withheld(): Omit<Figures, 'level' | 'notes'> {
  return {
    drift: { alpha: null, beta: null, halfLife: null, meanReverting: false, ols: null },
    vol: null,
    volByHorizon: [],
    current: { vol: null, drift: null },
    curve: null,
    smile: null,
    models: {},
    regimes: null,
  };
}

/** Folds rows of (time, rate, run, …covariates) into the sums that the active sections need, and reads them. */
export class Summariser implements Fold<SummarySet> {
  readonly lookback: number;
  /** How many of the latest observations the sections may read one by one. */
  readonly keeps: number;
  readonly #setup: Setup;
  readonly #covariates: string[];
  readonly #sections: Section[];
  readonly #statistics: Statistic[];

  constructor(setup: Setup, covariates: string[] = [], sections: Section[] = registered) {
    this.#setup = setup;
    this.#covariates = covariates;
    this.#sections = sections.filter((section) => section.active?.(setup) ?? true);
    const listed = this.#sections.flatMap((section) => section.statistics(setup));
    this.#statistics = [...new Map(listed.map((statistic) => [statistic.name, statistic])).values()];
    this.lookback = Math.max(1, ...this.#statistics.map(({ lookback }) => lookback ?? 1));
    this.keeps = Math.max(2048, ...this.#sections.map(({ keeps }) => keeps ?? 0));
  }

  create(): SummarySet {
    return new SummarySet(new Map(this.#statistics.map((each) => [each.name, each.create(this.#setup)])));
  }

  add(set: SummarySet, columns: Float64Array[], from: number, weights?: Float64Array): void {
    const path = this.pathOf(columns, weights);
    const chunk = { path, from, moves: movesOf(path, from) };
    for (const statistic of this.#statistics) {
      statistic.fold(set.get(statistic), chunk, this.#setup);
    }
  }

  pathOf([time, rate, run, ...rest]: Float64Array[], weight?: Float64Array): Path {
    const covariates = Object.fromEntries(this.#covariates.map((name, index) => [name, rest[index]]));
    return { time, rate, run, weight, covariates };
  }

  read(set: SummarySet, window: Pick<Context, 'stepsPerYear' | 'observations' | 'recent'>): Figures {
    const notes: Note[] = [];
    const derived = new Map<unknown, unknown>();
    const context: Context = {
      ...this.#setup,
      ...window,
      estimate: {},
      sums: (statistic) => set.get(statistic),
      shared: <Value>(derive: (context: Context) => Value) => {
        if (!derived.has(derive)) derived.set(derive, derive(context));
        return derived.get(derive) as Value;
      },
      note: (code, field, message) => notes.push({ code, field, message }),
    };
    for (const section of this.#sections) {
      try {
        Object.assign(context.estimate, section.read(context));
      } catch (error) {
        // The same window would fail again after a restart, and stop every other symbol with it.
        Object.assign(context.estimate, { ...withheld(), ...context.estimate });
        context.note(
          'internal-error',
          'estimate',
          `A section failed and is left out: ${(error as Error).message}`,
        );
      }
    }
    return { ...context.estimate, notes } as Figures;
  }
}
