import { seededRandom } from '@driftline/core';

export interface Spiky {
  length: number;
  /** The level's speed of reversion, a year. Its shocks are 1 bp a day. */
  beta: number;
  /** The spikes' size in basis points, and the share of a spike that is left a day later. */
  size: number;
  keeps: number;
  /** The chance of an upward spike on a day. Default: a Gaussian one every day. */
  chance?: number;
  /** The chance of a policy step of 25 bp on a day. The level then moves in no other way. */
  policy?: number;
}

/** Daily rates in percent, around 5: a slow level with spikes that fade on top, as an overnight rate has. */
export function spikyPath({ length, beta, size, keeps, chance, policy }: Spiky, seed: number): Float64Array {
  const { normal, uniform } = seededRandom(seed);
  let [level, spike] = [0, 0];
  return Float64Array.from({ length }, () => {
    const shock = policy === undefined ? normal() : uniform() < policy ? 25 * Math.sign(normal()) : 0;
    level = level * Math.exp(-beta / 252) + shock;
    spike = keeps * spike + size * (chance === undefined ? normal() : Number(uniform() < chance));
    return 5 + (level + spike) / 100;
  });
}
