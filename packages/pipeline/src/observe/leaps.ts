import type { Tick } from '@driftline/schema';
import type { ErrorFilterState } from './error-filter.ts';
import type { SamplerState } from './sampler.ts';

/** A run of this many ticks may be misdated. One more, and its dates are believed for good. */
export const LONGEST_MISDATED_RUN = 20;

/** The stages after the timeline, as they stood at some tick. */
export interface Savepoint {
  errors: ErrorFilterState;
  sampler: SamplerState;
  /** The clock's `maxGap` and `usualSilence`. */
  gap: [number, number | null];
}

/** A leap forward in time that was believed, and can still be taken back. A symbol's first tick makes one too. */
export interface Leap {
  /** The tick before it. */
  from: Tick | null;
  before: Savepoint;
  /** The ticks from it up to the next leap. */
  ticks: Tick[];
  /** Its ticks had been set aside, and the feed has not gone on from them since. */
  doubted?: boolean;
}

/** Adds a tick to the latest leap, and forgets the leaps that too many ticks have now followed. */
export function follow(leaps: Leap[], tick: Tick): void {
  const latest = leaps[leaps.length - 1];
  if (latest.doubted) delete latest.doubted;
  latest.ticks.push(tick);
  let count = 0;
  for (const { ticks } of leaps) count += ticks.length;
  while (count > LONGEST_MISDATED_RUN) count -= (leaps.shift() as Leap).ticks.length;
}
