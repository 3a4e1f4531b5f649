import { DAY } from '@driftline/core';
import { type Clock, SLOW, spacingsOf } from './clock.ts';

const YEAR = 365 * DAY;
export const DECADE = 10 * YEAR;
const SECOND = 1000;

/** What a symbol has shown of the silences between its ticks. */
export interface Rhythm {
  /** The latest two, in milliseconds. */
  recent: [number, number];
  /** About their 95th percentile. */
  long: number;
}

export function newRhythm(step: number, times: number[] = []): Rhythm {
  const silences = spacingsOf(times);
  // The median is a start that wrong dates cannot move.
  const long = silences.sort((a, b) => a - b).at(silences.length >> 1) ?? step;
  return { recent: [0, 0], long: Math.max(long, SECOND) };
}

/** Follows the percentile by small steps: one up for nineteen down. */
export function learnRhythm(rhythm: Rhythm, silence: number): void {
  const { recent, long } = rhythm;
  recent[0] = recent[1];
  recent[1] = silence;
  if (silence > long) rhythm.long = Math.min(long * 1.2, silence);
  else if (silence < long) rhythm.long = Math.max(long * 0.99, silence, SECOND);
}

/** Whether ticks come so seldom that each is a fixing for its step, even if they are sampled. */
export function isSlow(clock: Clock, { long }: Rhythm): boolean {
  return clock.fixings || (clock.step >= SLOW && long >= SLOW);
}

/** The silence after which a tick may be misdated, and can be taken back. */
export function leapLimit(clock: Clock, rhythm: Rhythm): number {
  if (clock.gaps === 'none') return YEAR;
  return clock.fixings ? holdLimit(clock, rhythm) : Math.min(1.5 * rhythm.long, clock.maxGap);
}

/** The silence after which a tick waits for the next to confirm its date. */
export function holdLimit({ gaps, fixings, maxGap }: Clock, { recent }: Rhythm): number {
  if (gaps === 'none') return Math.max(DECADE, maxGap);
  return fixings ? Math.max(maxGap, 3 * Math.min(recent[0], recent[1])) : maxGap;
}

/** The silence that no closure explains, after which ticks wait until they are too many to be misdated. */
export function vastLimit(clock: Clock, rhythm: Rhythm): number {
  const hold = holdLimit(clock, rhythm);
  return clock.gaps === 'none' ? hold : Math.max(clock.intraday ? 14 * DAY : YEAR, 10 * hold);
}
