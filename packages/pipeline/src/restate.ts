import { DAY } from '@driftline/core';
import type { RateWindow } from '@driftline/rates';
import { formatTime, type Reject, type Tick } from '@driftline/schema';
import { type Clock, isGap, slotOf } from './observe/clock.ts';
import { rejectError } from './observe/error-filter.ts';
import { grossError, MEMORY, scaleOf } from './observe/error-marks.ts';
import { reject, rejectRepeat } from './observe/observation.ts';
import type { SymbolSettings } from './options.ts';

/** A time, a rate, a run and the covariates. */
type Row = Float64Array;
const [TIME, RATE, RUN] = [0, 1, 2];

/** A symbol's rows, and what is needed to place a fixing among them. */
export interface History {
  rates: RateWindow;
  clock: Clock;
  settings: SymbolSettings;
}

/** The `run` of a row that follows those held. A sampled step's gaps are known only to the sampler, which gave its run. */
export function runOf({ rates, clock }: History, row: Row, number: number): number {
  const { rows } = rates.window;
  if (number <= rows.start) return number === 0 ? 0 : row[RUN];
  const time = row[TIME];
  const previous = { time: rows.at(number - 1, TIME), run: rows.at(number - 1, RUN) };
  let run = row[RUN];
  if (clock.fixings) {
    const before = (back: number): number =>
      number - back > rows.start ? rows.at(number - back, TIME) - rows.at(number - back - 1, TIME) : 0;
    run =
      time - previous.time > clock.maxGap && isGap(clock, time - previous.time, [before(2), before(1)])
        ? 0
        : 1;
  }
  return rates.setup.events.runAfter(previous, { time, run });
}

/** The number of the first row held that lies in `slot` or later. */
export function rowOfSlot({ rates, clock }: History, slot: number): number {
  return rates.window.rows.search((time) => slotOf(time, clock) >= slot);
}

/** Corrects or fills in the `row` that a backdated tick gives, and returns its number; or rejects the tick. */
export function restate(
  history: History,
  tick: Tick,
  row: Row,
  batch: { rejects: Reject[] },
): number | undefined {
  const { rows } = history.rates.window;
  const slot = slotOf(tick.time, history.clock);
  const number = rowOfSlot(history, slot);
  const held = number < rows.end && slotOf(rows.at(number, TIME), history.clock) === slot;
  const after = held ? number + 1 : number;
  const isSame = (value: number, field: number): boolean =>
    field === TIME || field === RUN || Object.is(value, rows.at(number, field));
  const late = whyLate(history, tick, number, held);
  const level = history.settings.keepPrints ? undefined : contradicts(history, tick, [number - 1, after]);

  if (held && row.every(isSame)) rejectRepeat(batch, tick);
  else if (late) reject(batch, tick, 'late', late);
  else if (level !== undefined) rejectError(batch, tick, `beside ${level}`);
  else {
    if (held) row[RUN] = rows.at(number, RUN);
    rewrite(history, number, [row, ...copyOf(history, after, rows.end, row.length)]);
    return number;
  }
  return undefined;
}

/** Why a tick cannot become row `number`, if it cannot. `held` says that the row is for the tick's own step. */
function whyLate(
  { rates, clock, settings }: History,
  { time }: Tick,
  number: number,
  held: boolean,
): string | undefined {
  const { rows, firstRevisable } = rates.window;
  if (held ? number < firstRevisable : number <= firstRevisable && firstRevisable > 0)
    return `only the steps since ${formatTime(rows.at(firstRevisable, TIME))} can be restated`;
  if (!held) return clock.fixings ? undefined : 'it falls in a closure';
  // Under a given step the latest tick of each stands, though a date alone corrects a time of that day.
  const closed = rows.at(number, TIME);
  const isOvertaken = settings.step && time < closed && time !== DAY * Math.floor(closed / DAY);
  return isOvertaken ? `its step closed at ${formatTime(closed)}` : undefined;
}

/** Takes back the rows from number `from` on. */
export function takeBack(history: History, from: number, width: number): void {
  const kept = Math.max(from - 1, 0);
  rewrite(history, kept, copyOf(history, kept, from, width));
}

function rewrite(history: History, from: number, rows: Row[]): void {
  function* withRuns(): Generator<Row> {
    for (const [index, row] of rows.entries()) {
      row[RUN] = runOf(history, row, from + index);
      yield row;
    }
  }
  history.rates.rewrite(from, withRuns());
}

function copyOf({ rates }: History, from: number, to: number, width: number): Row[] {
  const store = new Float64Array((to - from) * width);
  return Array.from({ length: to - from }, (_, index) => {
    const row = store.subarray(index * width, (index + 1) * width);
    for (let field = 0; field < width; field++) row[field] = rates.window.rows.at(from + index, field);
    return row;
  });
}

/** The rate of a neighbour, if the tick is surely a gross error beside each that is near it in time. */
function contradicts(
  { rates, clock }: History,
  { time, rate }: Tick,
  [before, after]: number[],
): number | undefined {
  const { rows } = rates.window;
  const near = [before, after]
    .filter(
      (row) => row >= rows.start && row < rows.end && Math.abs(rows.at(row, TIME) - time) <= clock.maxGap,
    )
    .map((row) => rows.at(row, RATE));
  const around = rows.slice(Math.max(before - MEMORY, rows.start), Math.min(after + 3, rows.end))[RATE];
  const { scale } = scaleOf([...around]);
  return near.every((level) => grossError(rate, level, scale) === 'sure') ? near.at(0) : undefined;
}
