import { formatTick, type Reject, type RejectReason, type Tick } from '@driftline/schema';
import type { Clock } from './clock.ts';

/** A symbol's rate at one step. */
export interface Observation {
  symbol: string;
  /** The time of the tick that gave it, or the step's start if the rate was carried forward. */
  time: number;
  rate: number;
  covariates?: Record<string, number | null>;
  /** Whole steps that lead up to it without a gap. */
  run: number;
  /** It corrects the latest observation, and takes its place. */
  corrects: boolean;
  /** Intraday: a time in the next observation's step, which is known because it closed this one. */
  next?: number;
  /** It came out while the clock settled or the input ended, so no estimate is due for it. */
  quiet: boolean;
  clock: Clock;
  /** The covariates of the ticks that settled the clock. */
  covariateNames: string[];
  stepsPerYear: number;
  /** No whole day has been seen yet, so `stepsPerYear` is an assumption. */
  yearAssumed: boolean;
}

export interface ObservationBatch {
  observations: Observation[];
  rejects: Reject[];
}

export function reject(batch: ObservationBatch, tick: Tick, reason: RejectReason, message: string): void {
  batch.rejects.push({ reason, message, origin: tick.origin, input: formatTick(tick) });
}

/** Whether a tick says nothing that `earlier` did not. */
export function repeats(tick: Tick, earlier: Tick): boolean {
  return tick.rate === earlier.rate && JSON.stringify(tick.covariates) === JSON.stringify(earlier.covariates);
}
