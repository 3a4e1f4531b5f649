import { DAY } from '@driftline/core';
import type { Reject, Tick } from '@driftline/schema';
import { SETTLING_TIMES, slotOf } from '../observe/clock.ts';
import { LONGEST_MISDATED_RUN } from '../observe/leaps.ts';
import { reject } from '../observe/observation.ts';
import { dayOfWeek } from '../observe/year.ts';
import { type History, RATE, TIME } from './history.ts';
import type { Restatement } from './restate.ts';

/** The forecast's running means have forgotten a move of ordinary size after this many steps. */
const FORGOTTEN = 128;
/** The sum of squared sizes, each at least 1, of the forgotten corrections that an estimate's filters may lack. */
const MOST_UNFILTERED = 16;
/** The most holidays that lie beside or among a run of daily fixings. */
const HOLIDAYS = 2;

/** The restatements since a symbol's latest observation, as plain JSON. */
export interface Burst {
  /** All of them, until they are too many to be a misdated run. */
  run: Pick<Restatement, 'tick' | 'replaced'>[] | null;
  unfiltered: number;
}

/**
 * Adds a restatement, and says whether the filters must take it before an estimate. A repair replays them over the later
 * rows, so in a long burst small, old corrections share one.
 */
export function extendBurst(
  burst: Burst,
  { tick, replaced, number, size }: Restatement,
  end: number,
): boolean {
  if (burst.run && burst.run.push({ tick, replaced }) > LONGEST_MISDATED_RUN) burst.run = null;
  burst.unfiltered += Math.max(size ** 2, 1);
  if (!burst.run && end - number > FORGOTTEN && burst.unfiltered <= MOST_UNFILTERED) return false;
  burst.unfiltered = 0;
  return true;
}

/**
 * Fixings from a clock that ran behind look like corrections, until the feed resumes at `next`. If they then prove
 * misdated, this undoes and rejects them, and gives them.
 */
export function undoMisdated(
  history: History,
  { run }: Burst,
  next: Tick,
  batch: { rejects: Reject[] },
): Tick[] {
  if (!run || !history.clock.fixings || !isMisdated(history, run, next)) return [];
  for (const { tick, replaced } of run.toReversed()) {
    const number = history.rowOfSlot(slotOf(tick.time, history.clock));
    history.splice(
      number,
      number + 1,
      replaced ? [Float64Array.from(replaced, (value) => value ?? NaN)] : [],
    );
  }
  for (const { tick } of run)
    reject(
      batch,
      tick,
      'late',
      'it is dated behind the feed, and fits a missing fixing or falls on a closed day',
    );
  return run.map(({ tick }) => tick);
}

type Run = NonNullable<Burst['run']>;

/**
 * A wrong clock leaves three signs: fixings on days of the week that the series never has, a hole of the run's length
 * before `next`, and rates that replace others. Any two convict it, the last two only if its rates fit the hole.
 */
function isMisdated(history: History, run: Run, next: Tick): boolean {
  const { rows, clock, firstRevisable } = history;
  const times = run.map(({ tick }) => tick.time);
  const inOrder = times.every((time, at) => at === 0 || time > times[at - 1]);
  if (!inOrder || times[0] <= rows.at(firstRevisable, TIME)) return false;
  const isOpen = calendarOf(history, run);
  const last = rows.at(rows.end - 1, TIME);
  const most = run.length + (clock.step === DAY ? HOLIDAYS : 0);
  let missing = 0;
  for (let time = last + clock.step; time < next.time - clock.step / 2 && missing <= most; time += clock.step)
    if (isOpen(time)) missing++;
  const fillsHole = missing >= run.length && missing <= most;
  const overwrites = run.filter(({ replaced }) => replaced).length >= run.length / 2;
  if (!times.every(isOpen)) return fillsHole || overwrites;
  return fillsHole && overwrites && fitsHoleBetter(history, run, next);
}

/** Whether a daily series has fixings on a time's day of the week, by its rows from a while before the run on. */
function calendarOf({ rows, clock }: History, run: Run): (time: number) => boolean {
  if (clock.step !== DAY) return () => true;
  const dayOf = (time: number): number => dayOfWeek(slotOf(time, clock));
  const added = new Set(run.flatMap(({ tick, replaced }) => (replaced ? [] : tick.time)));
  const from = Math.max(rows.search((time) => time >= run[0].tick.time) - SETTLING_TIMES, rows.start);
  const times = rows.slice(from, rows.end)[TIME].filter((time) => !added.has(time));
  const days = new Set(times.map(dayOf));
  return (time) => times.length < SETTLING_TIMES || days.has(dayOf(time));
}

/** One or two fixings match a holiday by chance, so they must be far from every rate near their dates. */
function fitsHoleBetter(history: History, run: Run, next: Tick): boolean {
  const { rows, clock } = history;
  const ends = [run[0], run[run.length - 1]];
  const [from, to] = ends.map(({ tick }) => history.rowOfSlot(slotOf(tick.time, clock)));
  const [reach, margin] = run.length < 3 ? [LONGEST_MISDATED_RUN, 4] : [1, 1];
  const around = [
    ...rows.slice(Math.max(from - reach, rows.start), from)[RATE],
    ...rows.slice(to + 1, Math.min(to + 1 + reach, rows.end))[RATE],
    ...ends.flatMap(({ replaced }) => replaced?.[RATE] ?? []),
  ];
  const [first, last] = ends.map(({ tick }) => tick.rate);
  const nearest = (rate: number): number => Math.min(...around.map((other) => Math.abs(rate - other)));
  const fromHole = Math.abs(first - rows.at(rows.end - 1, RATE)) + Math.abs(next.rate - last);
  return margin * fromHole < nearest(first) + nearest(last);
}
