import type { Tick } from '@driftline/schema';
import type { Clock } from '../observe/clock.ts';
import { MEMORY } from '../observe/error-marks.ts';
import { newObserverState, type ObserverState } from '../observe/observer.ts';
import { newRhythm } from '../observe/rhythm.ts';

/** Format 1's filter of intraday prints. `typical` is the mean size of a change, or 0 until that was known. */
interface Prints {
  opening: Tick[];
  previous: number | null;
  suspects: Tick[];
  typical: number;
}

/** Format 1 sampled every intraday feed, and its symbols go on so. */
export function clockFromFormat1(clock: Clock, { maxGap }: Record<string, unknown>): Clock {
  return { ...clock, fixings: !clock.intraday, gaps: clock.intraday || maxGap ? 'all' : 'lone' };
}

export function observerFromFormat1(stored: ObserverState, options: Record<string, unknown>): ObserverState {
  const { waiting, clock, timeline, sampler, prints } = stored as ObserverState & { prints: Prints };
  const fresh = newObserverState();
  if (!clock) return { ...fresh, waiting };
  const known = prints.typical > 0 ? MEMORY : 0;
  return {
    waiting,
    clock: clockFromFormat1(clock, options),
    timeline: { ...fresh.timeline, ...timeline, rhythm: newRhythm(clock.step) },
    errors: {
      level: prints.previous ?? prints.opening.at(0)?.rate ?? sampler.latest?.rate ?? null,
      time: sampler.latest?.time ?? null,
      suspects: [...prints.opening, ...prints.suspects],
      scale: { ...fresh.errors.scale, change: prints.typical, changes: known },
    },
    sampler: { ...fresh.sampler, ...sampler },
  };
}
