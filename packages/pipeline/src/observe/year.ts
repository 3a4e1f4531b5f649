import { DAY, HOUR, lengthOf } from '@driftline/core';
import { type Clock, SETTLING_TIMES, slotOf } from './clock.ts';

const BUSINESS_DAYS = 252;
const CALENDAR_DAYS = 365;
const WEEK = 7 * DAY;
const EVERY_WEEKDAY = 0b1111111;
/** A shorter silence is an outage; a longer one suggests a market that closes. */
const CLOSURE = 3 * HOUR;
/** A silence longer than any holiday weekend says nothing about weekends. */
const LONG_WEEKEND = 5;

/** What a symbol has shown of its calendar. */
export interface Calendar {
  /** Fixings: how many were seen, and a bit for each day of the week among the first. */
  fixings: number;
  daysOfWeek: number;
  /** Intraday: the current UTC day, and its open steps so far. */
  day: number | null;
  today: number;
  /** The open steps of the first day, which is kept apart because it is usually partial. */
  firstDay: number | null;
  closes: boolean;
  weekday: { days: number; steps: number };
  weekend: { days: number; steps: number };
}

export function newCalendar(): Calendar {
  const [weekday, weekend] = [0, 1].map(() => ({ days: 0, steps: 0 }));
  return { fixings: 0, daysOfWeek: 0, day: null, today: 0, firstDay: null, closes: false, weekday, weekend };
}

export function copyCalendar(calendar: Calendar): Calendar {
  return { ...calendar, weekday: { ...calendar.weekday }, weekend: { ...calendar.weekend } };
}

/** 0 for Sunday. Day 0 was a Thursday. */
export const dayOfWeek = (day: number): number => (((day + 4) % 7) + 7) % 7;
const isWeekend = (day: number): boolean => dayOfWeek(day) % 6 === 0;

export function countFixing(calendar: Calendar, day: number): void {
  if (calendar.fixings++ < SETTLING_TIMES) calendar.daysOfWeek |= 1 << dayOfWeek(day);
}

/** Whether a daily series has had fixings on that day of the week. Until it has shown its week, any weekday may be one. */
export function opensOn({ fixings, daysOfWeek }: Calendar, clock: Clock, time: number): boolean {
  if (clock.step !== DAY) return true;
  const day = slotOf(time, clock);
  return (daysOfWeek & (1 << dayOfWeek(day))) !== 0 || (fixings < SETTLING_TIMES && !isWeekend(day));
}

/** Counts an intraday observation. `closure` is the silence before it in milliseconds, or 0 if it ends an open step. */
export function countStep(calendar: Calendar, time: number, closure: number): void {
  const day = Math.floor(time / DAY);
  calendar.day ??= day;
  if (day > calendar.day) {
    if (calendar.firstDay === null) calendar.firstDay = calendar.today;
    else if (calendar.today > 0) {
      const kind = isWeekend(calendar.day) ? calendar.weekend : calendar.weekday;
      kind.days++;
      kind.steps += calendar.today;
    }
    if (day - calendar.day <= LONG_WEEKEND) {
      for (let shut = calendar.day + 1; shut < day; shut++) if (isWeekend(shut)) calendar.weekend.days++;
    }
    calendar.day = day;
    calendar.today = 0;
  }
  if (closure === 0) calendar.today++;
  else if (closure >= CLOSURE) calendar.closes = true;
}

/** Whether an intraday year still rests on an assumption, because no whole day has been seen. */
export function isYearAssumed({ weekday, weekend }: Calendar, clock: Clock): boolean {
  return clock.intraday && weekday.steps + weekend.steps === 0;
}

/**
 * Steps in a year. Intraday it is 252 open weekdays plus 113 weekend days, each at the open time seen on completed
 * days: 365 whole days for a feed that never stops, and 252 sessions for a weekday market.
 */
export function stepsPerYear(calendar: Calendar, { step, intraday }: Clock): number {
  if (step === DAY) return calendar.daysOfWeek === EVERY_WEEKDAY ? CALENDAR_DAYS : BUSINESS_DAYS;
  if (!intraday) return step % WEEK === 0 ? (52 * WEEK) / step : lengthOf({ months: 12 }) / step;

  const { weekday, weekend, firstDay, today, closes } = calendar;
  const wholeDay = DAY / step;
  const session = (closes && firstDay !== null && Math.max(firstDay, today)) || wholeDay;
  const onWeekdays = weekday.days ? weekday.steps / weekday.days : session;
  const roundTheClock = onWeekdays >= 0.9 * wholeDay;
  const onWeekends = weekend.days ? weekend.steps / weekend.days : roundTheClock ? onWeekdays : 0;
  return BUSINESS_DAYS * onWeekdays + (CALENDAR_DAYS - BUSINESS_DAYS) * onWeekends;
}
