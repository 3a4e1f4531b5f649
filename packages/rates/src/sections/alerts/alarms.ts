import { DAY } from '@driftline/core';
import type { Surprise } from '../forecast/state.ts';
import type { AlertKind } from './declaration.ts';
import { newVolChangeTest, testVolChange, type VolChangeTest } from './vol-change.ts';

/** The forecast chance, on each side, below which a move is extreme: about one false alarm in 1,000 steps. */
const EXTREME = 0.0005;
/** Keeps a symbol's state and its estimates well within a Kafka record. */
export const MOST_ALERTS = 2000;

/** An alert before it is put into words. */
export interface Alarm {
  kind: AlertKind;
  time: number;
  /** The move; or the new vol over the old. */
  size: number;
  /** The move in forecast scales; or the steps for which the new vol has held. */
  extent: number;
}

export interface Alarms {
  test: VolChangeTest;
  /** Oldest first. Some may have been published already. */
  raised: Alarm[];
  /** The time of the latest that was dropped to keep within the limit. */
  lostThrough: number | null;
}

export function newAlarms(): Alarms {
  return { test: newVolChangeTest(), raised: [], lostThrough: null };
}

/** Alarms that share nothing that changes: a side of the test is replaced whole. */
export function copyAlarms({ test, raised, lostThrough }: Alarms): Alarms {
  const { usual, count, first, up, down } = test;
  return { test: { usual, count, first: first.slice(), up, down }, raised: raised.slice(), lostThrough };
}

/** Judges the move at `time`. `step` is in milliseconds. */
export function raiseAlarms(
  alarms: Alarms,
  time: number,
  surprise: Surprise,
  { step }: { step: number },
): void {
  const { move, residual, tailProbability, size } = surprise;
  if (tailProbability < EXTREME)
    alarms.raised.push({ kind: 'extreme-move', time, size: move, extent: Math.abs(residual) });
  // False alarms fall about as e to the minus threshold, so this keeps their number in a year whatever the step.
  const change = testVolChange(alarms.test, size, Math.max(Math.log(DAY / step), 0));
  if (change)
    alarms.raised.push({
      kind: change.ratio > 1 ? 'vol-up' : 'vol-down',
      time,
      size: change.ratio,
      extent: change.steps,
    });
  while (alarms.raised.length > MOST_ALERTS) alarms.lostThrough = (alarms.raised.shift() as Alarm).time;
}
