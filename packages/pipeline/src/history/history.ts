import type { Rows } from '@driftline/core';
import type { RateWindow } from '@driftline/rates';
import { type Clock, isGap, slotOf } from '../observe/clock.ts';
import type { Observation } from '../observe/observation.ts';
import { RowQueue } from './row-queue.ts';

/** A time, a rate, a run, a basket's members and the covariates. */
export type Row = Float64Array;
export const [TIME, RATE, RUN, MEMBERS] = [0, 1, 2, 3];

/** Plain JSON. */
export interface HistoryState {
  /** The first row that may yet be taken back. */
  provisional?: number;
  /** The first row that was amended since the filters took it. */
  unfiltered?: number;
}

/**
 * A symbol's rows, through which every change to its window goes. New rows wait until a few have come or the window
 * is read: among many symbols, fetching one's filters from memory takes several times as long as a step of them.
 */
export class History {
  /** If it is set, the times of the rows that are put in, changed or taken out are added to it. */
  touched?: number[];
  readonly clock: Clock;
  readonly #rates: RateWindow;
  readonly #state: HistoryState;
  readonly #width: number;
  readonly #waiting: RowQueue;
  #changedFrom = Infinity;

  constructor(rates: RateWindow, clock: Clock, state: HistoryState, width: number) {
    this.clock = clock;
    this.#rates = rates;
    this.#state = state;
    this.#width = width;
    this.#waiting = new RowQueue(width);
    rates.window.provisional = state.provisional ?? Infinity;
  }

  /** The window, with every row that has been added. Ask for it again after an `add`. */
  get rates(): RateWindow {
    this.#appendWaiting();
    return this.#rates;
  }

  get rows(): Rows {
    return this.rates.window.rows;
  }

  /** The time of the latest row, if there is one. */
  get latestTime(): number | undefined {
    const waiting = this.#waiting;
    if (waiting.length > 0) return waiting.at(waiting.length - 1, TIME);
    const { rows } = this;
    return rows.end > 0 ? rows.at(rows.end - 1, TIME) : undefined;
  }

  /** The first row that changed since the last call, or Infinity. */
  takeChangedFrom(): number {
    this.#appendWaiting();
    const first = this.#changedFrom;
    this.#changedFrom = Infinity;
    return first;
  }

  /** Counts the rows from `number` on as changed. */
  markChanged(number: number): void {
    this.#changedFrom = Math.min(this.#changedFrom, number);
  }

  /** The number of the first row that can be changed. */
  get firstRevisable(): number {
    return this.rates.window.firstRevisable;
  }

  /** The number of the first row held that lies in `slot` or later. */
  rowOfSlot(slot: number): number {
    return this.rows.search((time) => slotOf(time, this.clock) >= slot);
  }

  /** Says from which slot on rows may be taken back, if any. */
  setProvisional(slot: number | undefined): void {
    const { window } = this.rates;
    this.#state.provisional = slot === undefined ? undefined : this.rowOfSlot(slot);
    window.provisional = this.#state.provisional ?? Infinity;
  }

  /** Adds an observation's row, or puts it in the place of the latest. */
  add(row: Row, { corrects, provisional }: Pick<Observation, 'corrects' | 'provisional'>): void {
    this.touched?.push(row[TIME]);
    if (corrects || provisional !== undefined) {
      this.setProvisional(provisional);
      this.#put(row, corrects);
    } else if (!this.#waiting.push(row)) this.#appendWaiting();
  }

  /** Changes a row's values but not its time. The sums follow at once, and the filters at the next `refilter`. */
  amend(number: number, row: Row): void {
    row[RUN] = this.rows.at(number, RUN);
    this.touched?.push(row[TIME]);
    this.#rates.amend(number, row);
    this.#state.unfiltered = Math.min(this.#state.unfiltered ?? Infinity, number);
    this.markChanged(number);
  }

  refilter(): void {
    this.#appendWaiting();
    if (this.#state.unfiltered !== undefined) this.splice(this.rows.end, this.rows.end, []);
  }

  /** Puts `rows` in the place of those from `from` up to `to`, and repairs sums and filters. */
  splice(from: number, to: number, rows: Row[]): void {
    const { end } = this.rows;
    if (this.touched) for (const row of [...this.copy(from, to), ...rows]) this.touched.push(row[TIME]);
    // A repair takes at least one row, if any is left.
    const emptiesTail = to === end && rows.length === 0;
    const first = Math.min(this.#state.unfiltered ?? Infinity, emptiesTail ? Math.max(from - 1, 0) : from);
    this.#state.unfiltered = undefined;
    this.#rates.rewrite(
      first,
      this.#withRuns(first, [...this.copy(first, from), ...rows, ...this.copy(to, end)]),
    );
    this.markChanged(first);
  }

  copy(from: number, to: number): Row[] {
    const width = this.#width;
    const store = new Float64Array((to - from) * width);
    return Array.from({ length: to - from }, (_, index) => {
      const row = store.subarray(index * width, (index + 1) * width);
      for (let field = 0; field < width; field++) row[field] = this.rows.at(from + index, field);
      return row;
    });
  }

  /** A row's covariates, which have these names. */
  covariatesAt(number: number, names: string[]): Record<string, number | null> | undefined {
    if (names.length === 0) return undefined;
    const values = this.copy(number, number + 1)[0].subarray(-names.length);
    return Object.fromEntries(names.map((name, at) => [name, Number.isNaN(values[at]) ? null : values[at]]));
  }

  #appendWaiting(): void {
    if (this.#waiting.length === 0) return;
    this.#state.provisional = undefined;
    this.#rates.window.provisional = Infinity;
    this.#waiting.drain((row) => this.#put(row, false));
  }

  #put(row: Row, replaces: boolean): void {
    this.refilter();
    const number = this.rows.end - (replaces ? 1 : 0);
    row[RUN] = this.#runOf(row, number);
    if (replaces) this.#rates.replaceLast(row);
    else this.#rates.append(row);
    this.markChanged(number);
  }

  *#withRuns(first: number, rows: Row[]): Generator<Row> {
    for (const [index, row] of rows.entries()) {
      row[RUN] = this.#runOf(row, first + index);
      yield row;
    }
  }

  /** The gaps among fixings follow from their times. Those among sampled steps only the sampler knows, which gave the run. */
  #runOf(row: Row, number: number): number {
    const { rows, clock } = this;
    if (number <= rows.start) return number === 0 ? 0 : row[RUN];
    const previous = { time: rows.at(number - 1, TIME), run: rows.at(number - 1, RUN) };
    const time = row[TIME];
    const silence = time - previous.time;
    const isBroken = clock.fixings
      ? this.#gainsMember(row, number) ||
        (silence > clock.maxGap &&
          isGap(clock, silence, [this.#silenceTo(number - 2), this.#silenceTo(number - 1)]))
      : row[RUN] === 0;
    return this.#rates.setup.events.runAfter(previous, { time, run: isBroken ? 0 : 1 });
  }

  /** A basket's rate is set anew when a member starts or returns. */
  #gainsMember(row: Row, number: number): boolean | undefined {
    return this.#rates.setup.basket?.weights.some(
      (weight, at) =>
        weight !== 0 &&
        Number.isNaN(this.rows.at(number - 1, MEMBERS + at)) &&
        !Number.isNaN(row[MEMBERS + at]),
    );
  }

  #silenceTo(number: number): number {
    const { rows } = this;
    return number > rows.start ? rows.at(number, TIME) - rows.at(number - 1, TIME) : 0;
  }
}
