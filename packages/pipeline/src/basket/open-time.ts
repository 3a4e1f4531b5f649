import type { Clock } from '../observe/clock.ts';
import type { Observation } from '../observe/observation.ts';
import {
  type Calendar,
  copyCalendar,
  countStep,
  isYearAssumed,
  newCalendar,
  stepsPerYear,
} from '../observe/year.ts';

/** The hours in which a basket of quotes is open, which are no member's if theirs differ. Plain JSON. */
export interface OpenTime {
  calendar: Calendar;
  /** The latest slot counted. A repair passes over steps again, which must not count twice. */
  counted: number | null;
  /** The two before each of the latest gaps, in case what follows one proves misdated. */
  gaps: { slot: number; calendar: Calendar; counted: number | null }[];
}

/** More than a misdated run is likely to hold. */
const KEPT_GAPS = 8;

export function newOpenTime(): OpenTime {
  return { calendar: newCalendar(), counted: null, gaps: [] };
}

/** Counts an observation that ends a `gap` of so many milliseconds, or none. Gives the year once a whole day has been seen. */
export function countOpenStep(
  open: OpenTime,
  { slot, time, gap }: { slot: number; time: number; gap: number },
  clock: Clock,
): Pick<Observation, 'stepsPerYear' | 'yearAssumed'> | undefined {
  const { calendar, counted, gaps } = open;
  if (slot > (counted ?? -Infinity)) {
    if (gap > 0 && gaps.push({ slot, calendar: copyCalendar(calendar), counted }) > KEPT_GAPS) gaps.shift();
    countStep(calendar, time, gap);
    open.counted = slot;
  }
  if (isYearAssumed(calendar, clock)) return undefined;
  return { stepsPerYear: stepsPerYear(calendar, clock), yearAssumed: false };
}

/** Forgets the gaps from a slot on, and the steps after them. */
export function rewindOpenTime(open: OpenTime, slot: number): void {
  const first = open.gaps.findIndex((gap) => gap.slot >= slot);
  if (first < 0) return;
  const [{ calendar, counted }] = open.gaps.splice(first);
  Object.assign(open, { calendar, counted });
}
