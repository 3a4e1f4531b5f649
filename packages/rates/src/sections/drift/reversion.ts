import { isFailure } from '@driftline/core';
import { feature } from '../../section.ts';
import type { NetSlope } from './lag-choice.ts';
import { netSlope, type NoSlope } from './slope.ts';
import { type Speed, speedOf } from './speed.ts';

export interface Reversion extends Speed {
  line: NetSlope;
  /** The speed is that of spikes around a level that has yet to move. */
  levelUnseen: boolean;
}

/** Years for which a central bank commonly holds its rate. Fixings then move only by spikes. */
const POLICY_HOLD = 2;
/** A half-life of a month, as a speed: no level of rates reverts that fast. */
export const SPIKE_SPEED = 12 * Math.LN2;

/** How fast the window's level reverts, or why it cannot tell. */
export const reversionOf = feature({ needs: () => [netSlope] }, (context): Reversion | NoSlope => {
  const line = context.shared(netSlope);
  if (isFailure(line)) return line;
  const { stepsPerYear, intraday } = context;
  const speed = noFasterThanPlain(line, stepsPerYear);
  const isShort = !intraday && line.count < POLICY_HOLD * stepsPerYear;
  return {
    line: { apart: line.apart, ...speed.line },
    reversion: speed.reversion,
    beta: speed.beta,
    levelUnseen: isShort && (speed.beta?.low ?? 0) > SPIKE_SPEED,
  };
});

/** What fades can only add to the one-step speed, so that bounds the level's, and its interval. */
function noFasterThanPlain(line: NetSlope, stepsPerYear: number): Speed {
  const own = speedOf(line, stepsPerYear);
  const plain = line.plain && speedOf(line.plain, stepsPerYear);
  if (!line.plain || !plain?.beta) return own;
  const leastSquares = -Math.log1p(line.plain.slope) * stepsPerYear;
  if (!own.beta || own.beta.value > Math.max(leastSquares, 0)) return plain;
  const high = Math.min(own.beta.high ?? Infinity, plain.beta.high ?? Infinity);
  return high > own.beta.value && high < Infinity ? { ...own, beta: { ...own.beta, high } } : own;
}
