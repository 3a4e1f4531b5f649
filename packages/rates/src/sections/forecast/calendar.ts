import { DAY } from '@driftline/core';
import { doubles } from '../../plain-data.ts';
import type { EffectPrior } from './effects.ts';
import { dayOf, HALF_HOURS, halfHourOf, phaseOf, type Spacing, weekdayOf } from './schedule.ts';

/** The indicator variables of a step. Those of events are numbered after the calendar's, from `size`. */
export interface Calendar {
  size: number;
  /** Those that are on for the move from `previous` to `time`, if the observation after it comes at `next`. */
  indicators(previous: number, time: number, next: number): number[];
  /** The prior of the effects on the log scale. */
  scalePrior: EffectPrior;
  /** The prior of the effects on the mean, in scales. */
  meanPrior: EffectPrior;
}

/** Indicators that share a prior: how many they are, and the standard deviations of their two effects. */
interface Family {
  size: number;
  scale: number;
  mean: number;
}

/** A policy decision can multiply an overnight rate's scale many times, and comes too seldom to learn slowly. */
const EVENT = { scale: 0.5, mean: 0.14 };

/** Lays families end to end, and gives each one's first indicator. */
function layOut<Name extends string>(
  families: Record<Name, Family>,
): { first: Record<Name, number> } & Omit<Calendar, 'indicators'> {
  const first = {} as Record<Name, number>;
  const members: Family[] = [];
  for (const name in families) {
    first[name] = members.length;
    members.push(...new Array<Family>(families[name].size).fill(families[name]));
  }
  const priorOf = (effect: 'scale' | 'mean'): EffectPrior => ({
    variances: doubles(members.map((member) => member[effect] ** 2)),
    laterVariance: EVENT[effect] ** 2,
    heavyTailed: effect === 'mean',
  });
  return { first, size: members.length, scalePrior: priorOf('scale'), meanPrior: priorOf('mean') };
}

/** A month of the year, from 0, with the numbers of its first day and of the next month's. */
interface Month {
  month: number;
  start: number;
  end: number;
}

/** By day, modulo its length. Each step and each forecast asks about the same few weeks, and a Date is slow. */
const recentMonths = new Array<Month>(64).fill({ month: 0, start: 0, end: 31 });

function monthOf(day: number): Month {
  const place = day & (recentMonths.length - 1);
  const known = recentMonths[place];
  if (day >= known.start && day < known.end) return known;
  const date = new Date(day * DAY);
  const month = date.getUTCMonth();
  const found = { month, start: dayOf(date.setUTCDate(1)), end: dayOf(date.setUTCMonth(month + 1)) };
  for (let each = found.start; each < found.end; each++)
    recentMonths[each & (recentMonths.length - 1)] = found;
  return found;
}

function dailyCalendar(): Calendar {
  const { first, ...priors } = layOut({
    weekday: { size: 7, scale: 0.1, mean: 0.07 },
    // The first Friday and the like: the rhythm of data releases and auctions.
    weekdayOfMonth: { size: 35, scale: 0.055, mean: 0 },
    // Reserve maintenance periods last two weeks.
    dayOfFortnight: { size: 14, scale: 0, mean: 0.045 },
    // Of a month, of a quarter and of a year.
    lastDay: { size: 3, scale: 0.17, mean: 0.14 },
    firstDay: { size: 3, scale: 0.17, mean: 0.14 },
    midMonth: { size: 1, scale: 0.17, mean: 0.14 },
    christmas: { size: 1, scale: 0.17, mean: 0 },
  });
  return {
    ...priors,
    indicators(previous, time, next) {
      const day = dayOf(time);
      const { month, start, end } = monthOf(day);
      const weekday = weekdayOf(time);
      const on = [
        first.weekday + weekday,
        first.weekdayOfMonth + 7 * Math.floor((day - start) / 7) + weekday,
        first.dayOfFortnight + phaseOf(day, 14),
      ];
      const fifteenth = start + 14;
      if (dayOf(next) >= end) addTurns(on, first.lastDay, month + 1);
      if (dayOf(previous) < start) addTurns(on, first.firstDay, month);
      if (dayOf(previous) < fifteenth && day >= fifteenth) on.push(first.midMonth);
      if (month === 11 && day - start >= 21) on.push(first.christmas);
      return on;
    },
  };
}

/** Adds the indicators of the month, quarter and year that turn when `months` of the year are over. */
function addTurns(on: number[], first: number, months: number): void {
  on.push(first);
  if (months % 3 === 0) on.push(first + 1);
  if (months % 12 === 0) on.push(first + 2);
}

function intradayCalendar(): Calendar {
  const { first, ...priors } = layOut({
    weekday: { size: 7, scale: 0.1, mean: 0 },
    halfHour: { size: HALF_HOURS, scale: 0.3, mean: 0 },
  });
  return {
    ...priors,
    indicators: (_previous, time) => [first.weekday + weekdayOf(time), first.halfHour + halfHourOf(time)],
  };
}

const DAILY = dailyCalendar();
const INTRADAY = intradayCalendar();
const EVENTS_ONLY: Calendar = { ...layOut({}), indicators: () => [] };

export function calendarFor({ step, intraday }: Spacing): Calendar {
  if (intraday) return INTRADAY;
  return step === DAY ? DAILY : EVENTS_ONLY;
}

/**
 * Two indicators for each of the `known` kinds of event: one for its own step, and one for the step after, since an
 * overnight rate moves the day after a decision. Kinds not yet known have no effect.
 */
export function eventIndicators(
  { size }: Calendar,
  known: readonly string[],
  { now, before }: { now: readonly string[]; before: readonly string[] },
): number[] {
  const on: number[] = [];
  for (let index = 0; index < known.length; index++) {
    if (now.includes(known[index])) on.push(size + 2 * index);
    if (before.includes(known[index])) on.push(size + 2 * index + 1);
  }
  return on;
}
