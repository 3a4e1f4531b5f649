import {
  type Restorable,
  type Summary,
  Window,
  type WindowMarks,
  type WindowSpec,
  WindowSums,
} from '@driftline/core';
import { CHECKPOINT_EVERY, FilterRun, stepAt } from './filter-run.ts';
import { movesOf, type Path } from './path.ts';
import { keepsOf, type Plan } from './plan.ts';
import type { Chunk, Filter, Inputs, Setup, Statistic, Step, Stored } from './section.ts';
import { EventCalendar } from './events.ts';

export interface RateWindowOptions extends Pick<Setup, 'step' | 'intraday'> {
  spec: WindowSpec;
  /** It picks the symbol's own events. */
  symbol?: string;
  /** The names of the numbers in a row after its time, rate and run, and a basket's members. */
  covariates?: string[];
  /** Statistics to keep besides the plan's. */
  statistics?: Statistic[];
  /** How many of the window's latest observations `rewrite` must be able to reach. */
  revisable?: number;
  /** Observations summarised together, a power of two. Infinity suits a window that is read once. */
  blockSize?: number;
}

/** An observation's number and time. */
export interface Place {
  row: number;
  time: number;
}

/** Where the window and its statistics start and end, as plain JSON. Keys are `name@version`. */
export interface RateWindowHead {
  marks: WindowMarks;
  /** The filters' columns, as in `RateWindow`. */
  columns?: string[];
  /** The rows before which the filters' states are saved. */
  checkpoints?: number[];
  /** Where each statistic starts that was added after an unbounded window had let rows go. */
  starts: Record<string, Place>;
}

/** What `sealed`, `filters` and `checkpoint` gave. */
interface StoredStates {
  sealed: Record<string, unknown>;
  filters: Record<string, unknown>;
  checkpoint?: (row: number) => Record<string, unknown>;
}

function keyOf({ name, version = 1 }: Stored<unknown>): string {
  return `${name}@${version}`;
}

/** One symbol's observations, with the statistics and filters that a plan needs kept up to date. */
export class RateWindow {
  readonly plan: Plan;
  readonly setup: Setup;
  /** Rows of time, rate, run, a basket's members, the covariates and the filters' columns. Add to it through this class. */
  readonly window: Window;
  /** A key for each of the filters' columns. */
  readonly columns: string[] = [];
  /** Where in a row each filter's columns start. */
  readonly #places = new Map<FilterRun, number>();
  readonly #row: Float64Array;
  readonly #covariates: string[];
  readonly #lookback: number;
  /** By key, for the store, and by name alone, for reads. */
  readonly #sums = new Map<string, WindowSums<Summary>>();
  readonly #filters = new Map<string, FilterRun>();
  readonly #named = { sums: new Map<string, WindowSums<Summary>>(), filters: new Map<string, FilterRun>() };
  #starts: RateWindowHead['starts'] = {};
  /** Statistics fold the same few runs of rows, so each is prepared once. */
  readonly #chunks: (Chunk & { first: number; to: number })[] = [];

  constructor(plan: Plan, options: RateWindowOptions) {
    const { spec, step, intraday, covariates = [], blockSize = 32 } = options;
    const halfLife = spec !== 'all' && 'halfLife' in spec ? spec.halfLife : undefined;
    const { basket } = plan.settings;
    const given = 3 + (basket?.members.length ?? 0) + covariates.length;
    const setup = {
      settings: plan.settings,
      step,
      intraday,
      halfLife,
      events: new EventCalendar(plan.settings.events, { ...options, members: basket?.members }),
      basket,
    };
    const inputs = [...new Set([...plan.inputs.values()].flat())];
    const filtersOf = (some: Inputs[]): Filter[] => some.flatMap((input) => input.filters?.(setup) ?? []);
    // A sliding window holds every row that a section which is left out for now would need.
    const summed = spec === 'all' || halfLife !== undefined ? plan.summed : inputs;
    const statistics = [
      ...summed.flatMap((input) => input.statistics?.(setup) ?? []),
      ...(options.statistics ?? []),
    ];
    this.plan = plan;
    this.setup = setup;
    this.#covariates = covariates;
    this.#lookback = Math.max(1, ...statistics.map(({ lookback = 1 }) => lookback));
    // The sums that are kept for sections which are left out may rest on a filter's columns.
    const filters = [...filtersOf(inputs), ...filtersOf(summed).filter(({ columns }) => columns)];
    for (const [key, filter] of new Map(filters.map((each) => [keyOf(each), each]))) {
      const run = new FilterRun(filter, setup);
      this.#filters.set(key, run);
      this.#named.filters.set(filter.name, run);
      if (!filter.columns) continue;
      this.#places.set(run, given + this.columns.length);
      for (let column = 0; column < filter.columns.count; column++) this.columns.push(`${key}/${column}`);
    }
    this.#row = new Float64Array(given + this.columns.length);
    this.window = new Window(spec, {
      width: this.#row.length,
      sealEvery: blockSize * Math.max(Math.ceil(CHECKPOINT_EVERY / blockSize), 1),
      revisable: options.revisable,
      lookback: this.#lookback,
      keep: Math.max(...[{}, ...plan.summed].map((input) => keepsOf(input, plan.settings))),
    });
    for (const statistic of statistics) {
      if (this.#sums.has(keyOf(statistic))) continue;
      const fold = {
        create: () => statistic.create(setup),
        add: (summary: Summary, from: number, to: number) =>
          statistic.fold(summary, this.#chunk(from, to), setup),
        lookback: statistic.lookback ?? 1,
      };
      const sums = new WindowSums(this.window, fold, blockSize);
      this.#sums.set(keyOf(statistic), sums);
      this.#named.sums.set(statistic.name, sums);
    }
  }

  /** The keys of the statistics that are kept. */
  get keys(): string[] {
    return [...this.#sums.keys()];
  }

  /** Takes a time, a rate, a run, a basket's members and the covariates. */
  append(row: ArrayLike<number>): void {
    const { window } = this;
    const reach = window.firstRevisable;
    window.append(this.#filtered(row, window.rows.end, this.#filters.values(), 'append'));
    // A checkpoint is of no use once its own row is out of reach.
    if (Math.ceil(window.firstRevisable / CHECKPOINT_EVERY) > Math.ceil(reach / CHECKPOINT_EVERY)) {
      for (const { checkpoints } of this.#filters.values())
        for (const saved of checkpoints.keys()) if (saved < window.firstRevisable) checkpoints.delete(saved);
    }
    this.release();
  }

  replaceLast(row: ArrayLike<number>): void {
    const { window } = this;
    window.replaceLast(this.#filtered(row, window.rows.end - 1, this.#filters.values(), 'replaceLast'));
    this.release();
  }

  /** Changes the rate and covariates of one row, for the sums alone. The filters take them at a `rewrite` from there. */
  amend(number: number, row: ArrayLike<number>): void {
    this.window.amend(number, row);
    this.release();
  }

  /**
   * The one repair: puts `rows` in the place of all from number `from` on, which leaves sums and filters as if those had
   * come at first. It needs at least one row, unless it empties the window. O(rows since the checkpoint before `from`).
   */
  rewrite(from: number, rows: Iterable<ArrayLike<number>>): void {
    this.window.truncate(from);
    this.release();
    for (const run of this.#filters.values()) run.rewind(this.window.rows);
    for (const row of rows) this.append(row);
  }

  /** A fresh summary of the window. */
  sums<S extends Summary>(statistic: Statistic<S>): S {
    return declared(this.#named.sums, statistic).read() as S;
  }

  state<State extends Restorable>(filter: Filter<State>): State {
    return declared(this.#named.filters, filter).current() as State;
  }

  /** The first observation that a statistic has seen, if that is not the window's own first. */
  startOf(statistic: Statistic): Place | undefined {
    return this.#starts[keyOf(statistic)];
  }

  /** The latest `count` observations, or as many as are held. */
  recent(count: number): Path {
    const { first, rows } = this.window;
    return this.#path(this.window.slice(Math.max(first, rows.end - count), rows.end));
  }

  /** Lets go of what was prepared for the reads so far. */
  release(): void {
    if (this.#chunks.length) this.#chunks.length = 0;
  }

  head(): RateWindowHead {
    const saved = new Set([...this.#filters.values()].flatMap(({ checkpoints }) => [...checkpoints.keys()]));
    const checkpoints = [...saved].sort((a, b) => a - b);
    return { marks: this.window.marks(), columns: this.columns, checkpoints, starts: this.#starts };
  }

  /** The filters' states at one of the head's `checkpoints`, by key. They change only when a row up to it does. */
  checkpoint(row: number): Record<string, unknown> {
    return Object.fromEntries(
      [...this.#filters].flatMap(([key, { checkpoints }]) => {
        const saved = checkpoints.get(row);
        return saved ? [[key, JSON.parse(saved) as unknown]] : [];
      }),
    );
  }

  /** Each filter's state, by key. */
  filters(): Record<string, unknown> {
    return Object.fromEntries([...this.#filters].map(([key, run]) => [key, run.settled.snapshot()]));
  }

  /** The sums of an unbounded window's sealed rows. They change only when its `sealedEnd` does. */
  sealed(): Record<string, unknown> {
    return Object.fromEntries([...this.#sums].map(([key, sums]) => [key, sums.snapshot()]));
  }

  /**
   * Takes over stored state, into a window that has seen nothing. It may have been stored under another plan: a
   * statistic or filter that it lacks is rebuilt from the rows, and one that this plan lacks is dropped. The rows
   * must have a place for each of `columns`.
   */
  restore(
    { marks, starts, checkpoints = [] }: RateWindowHead,
    stored: Iterable<ArrayLike<number>>,
    { sealed, filters, checkpoint }: StoredStates,
  ): void {
    const added = [...this.#filters].flatMap(([key, run]) => (key in filters ? [] : run));
    this.window.restore(marks, this.#refiltered(stored, marks.start, added));
    for (const run of added) run.rebuilt();
    const { rows, sealedEnd } = this.window;
    const first = { row: rows.start, time: rows.at(rows.start, 0) };
    for (const [key, sums] of this.#sums) {
      sums.restore(sealed[key]);
      const start = sealed[key] ? starts[key] : sealedEnd > 0 && first.row > 0 && first;
      if (start) this.#starts[key] = start;
    }
    this.release();
    for (const [key, run] of this.#filters) {
      if (!(key in filters)) continue;
      run.settled.restore(filters[key]);
      if (rows.end > 0) run.replaceLast(stepAt(rows, rows.end - 1, this.setup));
    }
    for (const row of checkpoints) {
      for (const [key, state] of Object.entries(checkpoint?.(row) ?? {}))
        if (key in filters) this.#filters.get(key)?.checkpoints.set(row, JSON.stringify(state));
    }
  }

  /** Gives a row to some filters, and returns it with their columns. The result is valid until the next call. */
  #filtered(
    row: ArrayLike<number>,
    number: number,
    runs: Iterable<FilterRun>,
    verb: 'append' | 'replaceLast',
  ): Float64Array {
    const step = stepOf(row, this.setup);
    this.#row.set(row);
    for (const run of runs) {
      run[verb](step, number);
      const { columns } = run.filter;
      if (columns) this.#row.set(columns.of(run.settled, step), this.#places.get(run));
    }
    return this.#row;
  }

  *#refiltered(rows: Iterable<ArrayLike<number>>, start: number, runs: FilterRun[]): Generator<Float64Array> {
    let number = start;
    for (const row of rows) yield this.#filtered(row, number++, runs, 'append');
  }

  #chunk(from: number, to: number): Chunk {
    const first = Math.max(this.window.first, from - this.#lookback);
    let chunk = this.#chunks.find((each) => each.to === to && each.first + each.from === from);
    if (!chunk) {
      const slice = this.window.slice(first, to);
      const path = this.#path(slice);
      const filtered: Chunk['filtered'] = {};
      for (const [{ filter }, place] of this.#places)
        filtered[filter.name] = slice.columns.slice(place, place + (filter.columns?.count ?? 0));
      chunk = { path, from: from - first, moves: movesOf(path, from - first), filtered, first, to };
      this.#chunks.push(chunk);
    }
    return chunk;
  }

  #path({ columns, weights }: ReturnType<Window['slice']>): Path {
    const members = this.setup.basket?.members.map((_, index) => columns[3 + index]);
    const first = 3 + (members?.length ?? 0);
    const covariates = Object.fromEntries(
      this.#covariates.map((name, index) => [name, columns[first + index]]),
    );
    return { time: columns[0], rate: columns[1], run: columns[2], weight: weights, covariates, members };
  }
}

function stepOf(row: ArrayLike<number>, { basket }: Setup): Step {
  return {
    time: row[0],
    rate: row[1],
    run: row[2],
    members: basket?.members.map((_, index) => row[3 + index]),
  };
}

function declared<Kept>(kept: Map<string, Kept>, stored: Stored<unknown>): Kept {
  const found = kept.get(stored.name);
  if (!found) throw new Error(`${stored.name} is read, but no section or feature that is on declares it`);
  return found;
}
