import { formatTick, type Reject, type RejectReason, type Tick } from '@driftline/schema';
import type { Clock } from './clock.ts';

/** A symbol's rate at one step. */
export interface Observation {
  symbol: string;
  /** The time of the tick that gave it, or the step's start if the rate was carried forward. */
  time: number;
  rate: number;
  covariates?: Record<string, number | null>;
  /** Of a basket: its members' rates. Its own is NaN if it cannot be valued without one that is silent. */
  members?: (number | null)[];
  /** Whole steps that lead up to it without a gap. */
  run: number;
  /** It corrects the latest observation, and takes its place. */
  corrects: boolean;
  /** Intraday: a time in the next observation's step, which is known because it closed this one. */
  next?: number;
  /** It came out while the clock settled or the input ended, so no estimate is due for it. */
  quiet: boolean;
  /** While a leap in time is on trial: the first slot whose observation may be taken back. */
  provisional?: number;
  clock: Clock;
  /** The covariates of the ticks that settled the clock. */
  covariateNames: string[];
  stepsPerYear: number;
  /** No whole day has been seen yet, so `stepsPerYear` is an assumption. */
  yearAssumed: boolean;
}

/** A change to a symbol's past. It comes after the first `after` observations of its batch. */
export type Revision = { symbol: string; after: number } & (
  | ({ kind: 'restate'; tick: Tick } & Pick<Observation, 'quiet' | 'provisional'>)
  | ({ kind: 'take-back'; fromSlot: number } & Pick<Observation, 'quiet' | 'provisional'>)
  | { kind: 'retire' }
  | { kind: 'for-basket'; message: object }
);

export interface ObservationBatch {
  observations: Observation[];
  /** Backdated fixings, observations that were misdated, symbols that have expired, and what other partitions tell a basket. Absent if there are none. */
  revisions?: Revision[];
  rejects: Reject[];
}

/** Visits a batch's observations and revisions in the order in which they arose. */
export function inOrder(
  { observations, revisions = [] }: ObservationBatch,
  observe: (observation: Observation) => void,
  revise: (revision: Revision) => void,
): void {
  let done = 0;
  for (const revision of revisions) {
    while (done < revision.after) observe(observations[done++]);
    revise(revision);
  }
  while (done < observations.length) observe(observations[done++]);
}

/** One step on a tick's way to an observation. */
export interface Stage {
  push(tick: Tick, batch: ObservationBatch): void;
}

export function rejectAll(
  batch: { rejects: Reject[] },
  ticks: Tick[],
  reason: RejectReason,
  message: string,
): void {
  for (const tick of ticks) reject(batch, tick, reason, message);
}

export function rejectRepeat(batch: { rejects: Reject[] }, tick: Tick): void {
  reject(batch, tick, 'duplicate', 'it repeats an earlier tick');
}

export function reject(
  batch: { rejects: Reject[] },
  tick: Tick,
  reason: RejectReason,
  message: string,
): void {
  batch.rejects.push({ reason, message, origin: tick.origin, input: formatTick(tick) });
}

/** Whether a tick says nothing that `earlier` did not. */
export function repeats(tick: Tick, earlier: Tick): boolean {
  return tick.rate === earlier.rate && JSON.stringify(tick.covariates) === JSON.stringify(earlier.covariates);
}
