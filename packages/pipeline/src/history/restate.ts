import { DAY } from '@driftline/core';
import { formatTime, type Reject, type Tick } from '@driftline/schema';
import { slotOf } from '../observe/clock.ts';
import { rejectError } from '../observe/error-filter.ts';
import { grossError, MEMORY, type MoveScale, scaleOf } from '../observe/error-marks.ts';
import { reject, rejectRepeat } from '../observe/observation.ts';
import type { SymbolSettings } from '../options.ts';
import { type History, RATE, type Row, RUN, TIME } from './history.ts';

/** A fixing that was corrected or filled in. */
export interface Restatement {
  tick: Tick;
  /** The number of its row. */
  number: number;
  /** The row that it replaced, with null for a missing covariate; or null if it filled one in. */
  replaced: (number | null)[] | null;
  /** By how many typical changes it moved the rate. Infinity if there is nothing to compare. */
  size: number;
}

/** Corrects or fills in the `row` that a backdated tick gives, or rejects the tick. */
export function restate(
  history: History,
  { tick, row }: { tick: Tick; row: Row },
  settings: SymbolSettings,
  batch: { rejects: Reject[] },
): Restatement | undefined {
  const { rows, clock } = history;
  const slot = slotOf(tick.time, clock);
  const number = history.rowOfSlot(slot);
  const after = history.rowOfSlot(slot + 1);
  const held = history.copy(number, after).at(0);
  if (held?.every((value, field) => field === TIME || field === RUN || Object.is(value, row[field]))) {
    rejectRepeat(batch, tick);
    return undefined;
  }
  const late = whyLate(history, tick, { number, held }, settings);
  const around = rows.slice(Math.max(number - MEMORY, rows.start), Math.min(after + 3, rows.end))[RATE];
  const { scale } = scaleOf([...around]);
  const level =
    late || settings.keepPrints ? undefined : contradicted(history, tick, [number - 1, after], scale);
  if (late) reject(batch, tick, 'late', late);
  else if (level !== undefined) rejectError(batch, tick, `beside ${level}`);
  else {
    row[RUN] = held?.[RUN] ?? 0;
    if (held?.[TIME] === tick.time) history.amend(number, row);
    else history.splice(number, after, [row]);
    const replaced = held ? Array.from(held, (value) => (Number.isNaN(value) ? null : value)) : null;
    const size = held && scale.change ? Math.abs(tick.rate - held[RATE]) / scale.change : Infinity;
    return { tick, number, replaced, size };
  }
  return undefined;
}

/** Why a tick cannot become row `number`, if it cannot. `held` is the row for the tick's own step. */
function whyLate(
  { rows, firstRevisable, clock }: History,
  { time }: Tick,
  { number, held }: { number: number; held?: Row },
  { step }: SymbolSettings,
): string | undefined {
  if (held ? number < firstRevisable : number <= firstRevisable && firstRevisable > 0)
    return `only the steps since ${formatTime(rows.at(firstRevisable, TIME))} can be restated`;
  if (!held) return clock.fixings ? undefined : 'it falls in a closure';
  // Under a given step the latest tick of each stands, though a date alone corrects a time of that day.
  const isOvertaken = step && time < held[TIME] && time !== DAY * Math.floor(held[TIME] / DAY);
  return isOvertaken ? `its step closed at ${formatTime(held[TIME])}` : undefined;
}

/** The rate of a neighbour, if the tick is surely a gross error beside each that is near it in time. */
function contradicted(
  { rows, clock }: History,
  { time, rate }: Tick,
  neighbours: number[],
  scale: MoveScale,
): number | undefined {
  // For quotes `maxGap` follows the feed's pace, so only the runs say where the gaps were.
  const isNear = (row: number): boolean =>
    clock.fixings
      ? Math.abs(rows.at(row, TIME) - time) <= clock.maxGap
      : rows.at(Math.max(row, neighbours[0] + 1), RUN) > 0;
  const near = neighbours
    .filter((row) => row >= rows.start && row < rows.end && isNear(row))
    .map((row) => rows.at(row, RATE));
  return near.every((level) => grossError(rate, level, scale) === 'sure') ? near.at(0) : undefined;
}
