import { DAY } from '@driftline/core';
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
  return {
    first,
    size: members.length,
    scalePrior: (indicator) => (indicator < members.length ? members[indicator].scale : EVENT.scale),
    meanPrior: (indicator) => (indicator < members.length ? members[indicator].mean : EVENT.mean),
  };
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
      const date = new Date(time);
      const [month, day] = [date.getUTCMonth(), date.getUTCDate()];
      const weekday = weekdayOf(time);
      const previousDay = day - (dayOf(time) - dayOf(previous));
      const on = [
        first.weekday + weekday,
        first.weekdayOfMonth + 7 * Math.floor((day - 1) / 7) + weekday,
        first.dayOfFortnight + phaseOf(dayOf(time), 14),
      ];
      if (day + dayOf(next) - dayOf(time) > 28 && new Date(next).getUTCMonth() !== month)
        on.push(...turns(first.lastDay, month + 1));
      if (previousDay < 1) on.push(...turns(first.firstDay, month));
      if (previousDay < 15 && day >= 15) on.push(first.midMonth);
      if (month === 11 && day >= 22) on.push(first.christmas);
      return on;
    },
  };
}

/** The indicators of the month, quarter and year that turn when `months` of the year are over. */
function turns(first: number, months: number): number[] {
  return [first, first + 1, first + 2].filter((_, index) => months % [1, 3, 12][index] === 0);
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
  known.forEach((kind, index) => {
    if (now.includes(kind)) on.push(size + 2 * index);
    if (before.includes(kind)) on.push(size + 2 * index + 1);
  });
  return on;
}
