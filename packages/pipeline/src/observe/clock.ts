import { DAY, HOUR, lengthOf, MINUTE, periodOf, type Span } from '@driftline/core';
import type { SymbolSettings } from '../options.ts';

/** How a symbol's ticks become observations. Settled once; only an intraday gap limit goes on learning. */
export interface Clock {
  /** Milliseconds between observations; nominal for daily and slower data. */
  step: number;
  intraday: boolean;
  /** Each tick is an observation, and may be corrected. Otherwise each step is sampled at its last tick. */
  fixings: boolean;
  /** Set if the ticks come at no steady pace, so that `step` is only a choice. */
  irregular?: true;
  /** Milliseconds of silence that make a gap, which no move spans. */
  maxGap: number;
  /** Which longer silences are gaps: all, a lone one that breaks a rhythm, or none where the dates have no rhythm. */
  gaps: 'all' | 'lone' | 'none';
  /** The median time between ticks of different steps. Null where `maxGap` is fixed. */
  usualSilence: number | null;
  /** Ticks in one period of this length, after adding `shift`, make one observation. */
  slot: Span;
  shift: number;
}

/** Distinct times that settle a clock. */
export const SETTLING_TIMES = 20;
/** Ticks this far apart are settled rates, not quotes. It is an hour, less what their stamps may be out by. */
export const SLOW = 55 * MINUTE;
/** An intraday rate is never carried forward for more steps than this, whatever `--max-gap` says. */
const MOST_CARRIED = 10_000;

const ROUND_STEPS = [1, 2, 5, 10, 15, 20, 30, 60, 120, 180, 240, 360, 480, 720].map(
  (minutes) => minutes * MINUTE,
);
const MONTH = lengthOf({ months: 1 });
const CALENDAR_STEPS = [7 * DAY, 14 * DAY, MONTH, 3 * MONTH, 6 * MONTH, 12 * MONTH];

export function settleClock(times: number[], { step: pinned, maxGap }: SymbolSettings): Clock {
  const step = pinned ? lengthOf(pinned) : stepOf(times);
  const intraday = step < DAY;
  const spacings = spacingsOf(times);
  const isSteady = regularShare(spacings, step) > 1 / 2;
  const fixings = !intraday || (!pinned && step >= SLOW && isSteady);
  // Policy changes come six weeks apart for a while, but that is no calendar's step, and the next hold is no gap.
  const followsMeetings = step > MONTH && !CALENDAR_STEPS.includes(step);
  const uneven = !pinned && step > DAY && (followsMeetings || regularShare(spacings, step) < 2 / 3);
  const neverCloses = fixings && spacings.every((spacing) => spacing <= 8 * HOUR);
  const usual = intraday
    ? Math.max(usualGap(step, step), neverCloses ? 30 * HOUR : 0)
    : step === DAY
      ? 10 * DAY
      : 3 * step;
  const gap = maxGap ? Math.max(lengthOf(maxGap), step) : usual;
  // Fixings stamped at about midnight fall either side of it, so their day starts an hour early, and their hour a minute.
  const nearMidnight = times.every((time) => Math.abs(time - DAY * Math.round(time / DAY)) <= HOUR);
  return {
    step,
    intraday,
    fixings,
    ...(!pinned && !fixings && !isSteady && { irregular: true }),
    gaps: maxGap || !fixings ? 'all' : uneven ? 'none' : 'lone',
    maxGap: intraday ? Math.min(gap, MOST_CARRIED * step) : gap,
    usualSilence: !fixings && !maxGap ? step : null,
    slot: pinned ?? { milliseconds: Math.min(step, DAY) },
    shift: pinned || !fixings ? 0 : intraday ? MINUTE : nearMidnight ? HOUR : 0,
  };
}

/** Thirty short steps, but less than a night for hourly bars; and more for a feed that is often silent. */
function usualGap(step: number, usualSilence: number): number {
  return Math.min(Math.max(Math.min(30 * step, 4 * HOUR), 8 * usualSilence), MOST_CARRIED * step);
}

/** Follows the median silence by small steps, so that a feed that slows down is not taken for a closed one. */
export function learnSilence(clock: Clock, silence: number): void {
  if (clock.usualSilence === null) return;
  clock.usualSilence = Math.max(
    clock.step,
    clock.usualSilence * (silence > clock.usualSilence ? 1.2 : 1 / 1.2),
  );
  clock.maxGap = usualGap(clock.step, clock.usualSilence);
}

export function slotOf(time: number, { intraday, step, slot, shift }: Clock): number {
  return intraday ? Math.floor((time + shift) / step) : periodOf(time + shift, slot);
}

/** What orders ticks: of two with the same, the later to come replaces the other. */
export function orderOf(time: number, clock: Clock): number {
  return clock.fixings ? slotOf(time, clock) : time;
}

/** Whether no move spans a silence, given the two before it. When long ones recur, the feed has slowed down. */
export function isGap({ gaps, maxGap }: Clock, silence: number, before: number[]): boolean {
  if (silence <= maxGap || gaps === 'none') return false;
  return gaps === 'all' || before.every((earlier) => earlier <= maxGap);
}

export function spacingsOf(times: number[]): number[] {
  const sorted = [...new Set(times)].sort((a, b) => a - b);
  return sorted.slice(1).map((time, index) => time - sorted[index]);
}

/** The share of the spacings that are about one step. */
function regularShare(spacings: number[], step: number): number {
  return spacings.filter((spacing) => Math.abs(spacing / step - 1) < 0.15).length / spacings.length;
}

/** The typical spacing, by the median, so that holidays, closures and a wrong date do not move it. */
function stepOf(times: number[]): number {
  const gaps = spacingsOf(times);
  if (gaps.length === 0) return DAY;
  const median = gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1];

  if (median <= MINUTE) return MINUTE;
  if (median < 20 * HOUR) {
    const regular = gaps.filter((gap) => gap === median).length > gaps.length / 2;
    return regular ? median : (ROUND_STEPS.find((step) => step >= 0.9 * median) ?? DAY);
  }
  // Two or three fixings around a weekend are still daily.
  if (median < 1.5 * DAY || (gaps.length < 3 && median <= 4 * DAY)) return DAY;
  const usual = gaps.filter((gap) => gap <= 2 * median);
  const mean = usual.reduce((sum, gap) => sum + gap) / usual.length;
  return CALENDAR_STEPS.find((step) => Math.abs(median / step - 1) < 0.1) ?? mean;
}
