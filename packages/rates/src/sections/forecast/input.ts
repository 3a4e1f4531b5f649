import { isRoundingError } from '../../features/true-move.ts';
import { DEFAULT_HORIZONS, DEFAULT_PROBABILITIES } from '../../record/forecast-levels.ts';
import type { Spacing } from './schedule.ts';

/** What a `VolFilter` is fed, and what it forecasts. */
export interface VolFilterOptions extends Spacing {
  /** In steps; by default 1 and 10. */
  horizons?: readonly number[];
  /** Of the quantiles; by default 0.01, 0.025, 0.05, 0.25, 0.5, 0.75, 0.95, 0.975 and 0.99. */
  probabilities?: readonly number[];
}

/** One step's rate. */
export interface Observation {
  /** Epoch milliseconds, later than the last observation's. */
  time: number;
  rate: number;
  /** The whole steps that lead up to it without a gap. 0 after a gap or a closure, which no move spans. */
  run: number;
  /** The kinds of event that fall on this step. */
  events?: readonly string[];
}

/** The range of a Date, less room for any horizon. */
const LATEST_TIME = 8e15;
/** Within this and its inverse, products of moves neither overflow nor underflow. */
const LARGEST_RATE = 1e50;
/** How much larger than a spread its legs may be. */
const CANCELLATION = 100;

export function settingsOf(options: VolFilterOptions): Required<VolFilterOptions> {
  const { step, intraday, horizons = DEFAULT_HORIZONS, probabilities = DEFAULT_PROBABILITIES } = options;
  if (!(step > 0 && step < Infinity))
    throw new RangeError(`step must be a positive number of milliseconds, not ${step}`);
  if (!horizons.every((steps) => Number.isInteger(steps) && steps > 0))
    throw new RangeError(`horizons must be whole numbers of steps from 1, not ${horizons.join(', ')}`);
  if (!probabilities.every((probability) => probability > 0 && probability < 1))
    throw new RangeError(`probabilities must lie between 0 and 1, not ${probabilities.join(', ')}`);
  return { step, intraday, horizons: [...horizons], probabilities: [...probabilities] };
}

export function checkObservation({ time, rate, run }: Observation, previousTime = -Infinity): void {
  // `String`, since V8 would convert a `time` that several templates share before it makes any of the tests.
  if (!(Math.abs(time) < LATEST_TIME))
    throw new RangeError(`time must be epoch milliseconds, not ${String(time)}`);
  if (time <= previousTime)
    throw new RangeError(`time ${String(time)} is not after the last observation's, ${previousTime}`);
  if (!(Math.abs(rate) < LARGEST_RATE)) throw new RangeError(`rate is ${rate} at time ${String(time)}`);
  if (!(Number.isInteger(run) && run >= 0))
    throw new RangeError(`run is ${run} at time ${String(time)}, not a count of steps`);
}

export function checkStepsPerYear(stepsPerYear: number): void {
  if (!(stepsPerYear > 0 && stepsPerYear < Infinity))
    throw new RangeError(`stepsPerYear must be a positive number, not ${stepsPerYear}`);
}

/**
 * The change in the rate, or 0 if it is only rounding error. A spread near zero has the errors of its larger legs, so
 * they are measured against its `largest` move too.
 */
export function moveBetween(previous: { rate: number }, rate: number, largest = 0): number {
  const move = rate - previous.rate;
  const size = CANCELLATION * Math.max(Math.abs(rate), largest);
  return Math.abs(move) < 1 / LARGEST_RATE || isRoundingError(move, size) ? 0 : move;
}
