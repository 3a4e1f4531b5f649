import { DAY, lengthOf, MINUTE, subtractSpan } from '@driftline/core';

/** How far apart a symbol's observations are. */
export interface Spacing {
  /** In milliseconds. */
  step: number;
  intraday: boolean;
}

/** When the market is open, judged by the times seen so far, on the UTC calendar. */
export interface Schedule {
  firstTime: number;
  lastTime: number;
  /** How many days have had an observation. A gap adds none, so it closes nothing. */
  days: number;
  /** The last of those days on which each weekday was seen. */
  weekdays: number[];
  /** The same for each half hour of the day; empty unless intraday. */
  halfHours: number[];
}

export const HALF_HOUR = 30 * MINUTE;
export const HALF_HOURS = DAY / HALF_HOUR;
const MONTH = lengthOf({ months: 1 });
/** Open days unseen after which a weekday or a half hour counts as closed: two holidays a week apart do not close it. */
const DAYS_TO_CLOSE = 16;

export function dayOf(time: number): number {
  return Math.floor(time / DAY);
}

/** The place of `count` in a cycle, from 0, also before 1970. */
export function phaseOf(count: number, cycle: number): number {
  return count - cycle * Math.floor(count / cycle);
}

/** 0 for Sunday. */
export function weekdayOf(time: number): number {
  return phaseOf(dayOf(time) + 4, 7);
}

export function halfHourOf(time: number): number {
  return phaseOf(Math.floor(time / HALF_HOUR), HALF_HOURS);
}

export function newSchedule(time: number, { intraday }: Spacing): Schedule {
  return {
    firstTime: time,
    lastTime: time,
    days: 0,
    weekdays: new Array<number>(7).fill(-DAYS_TO_CLOSE),
    halfHours: new Array<number>(intraday ? HALF_HOURS : 0).fill(-DAYS_TO_CLOSE),
  };
}

/** Records an observation, and says whether it is the first of a later day. */
export function markOpen(schedule: Schedule, time: number): boolean {
  const newDay = dayOf(time) > dayOf(schedule.lastTime);
  if (newDay) schedule.days++;
  schedule.lastTime = time;
  schedule.weekdays[weekdayOf(time)] = schedule.days;
  if (schedule.halfHours.length > 0) schedule.halfHours[halfHourOf(time)] = schedule.days;
  return newDay;
}

/** A guess at the time of the observation after one at `time`. It knows no holidays. */
export function nextTime(schedule: Schedule, { step, intraday }: Spacing, time: number): number {
  if (step >= 28 * DAY) return subtractSpan(time, { months: -Math.round(step / MONTH) });
  if (step > DAY) return time + step;
  const since = schedule.days - DAYS_TO_CLOSE;
  // A weekday or a half hour that has not yet had its turn is taken to be open.
  const age = schedule.lastTime - schedule.firstTime;
  let next = time + step;
  for (;;) {
    const dayOpen = age < 7 * DAY || schedule.weekdays[weekdayOf(next)] > since;
    if (!dayOpen) next = intraday ? (dayOf(next) + 1) * DAY : next + DAY;
    else if (!intraday || age < DAY || schedule.halfHours[halfHourOf(next)] > since) return next;
    else next = (Math.floor(next / HALF_HOUR) + 1) * HALF_HOUR;
  }
}
