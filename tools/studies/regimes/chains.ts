import { DAY, seededRandom } from '@driftline/core';
import type { Estimate } from '@driftline/rates/record';
import { runPython, versionOf } from '../python-peer.ts';
import { mean, seeds } from '../summary.ts';
import { type Mixture, recoveryOf, type Recovery, regimesOfMoves } from './mixtures.ts';
import { replayRegimes } from './replay.ts';

/** Two regimes of normal moves: the stressed one's vol over the calm one's, and the expected stay in each. */
export interface Chain {
  ratio: number;
  stays: [calm: number, stressed: number];
}

export interface ChainPath {
  moves: number[];
  stressed: boolean[];
}

export function drawChain({ ratio, stays }: Chain, length: number, seed: number): ChainPath {
  const { normal, uniform } = seededRandom(seed);
  let state = false;
  const stressed = Array.from({ length }, () => (state = state !== uniform() < 1 / stays[Number(state)]));
  return { stressed, moves: stressed.map((is) => normal() * (is ? ratio : 1)) };
}

/** The mixture that a chain's moves make in the long run. */
export function mixtureOf({ ratio, stays: [calm, stressed] }: Chain): Mixture {
  return { calm: [calm / (calm + stressed), 1], stressed: [stressed / (calm + stressed), ratio] };
}

/** How well the components of 100 paths recover that mixture. */
export function chainRecovery(chain: Chain, length: number): Recovery {
  const fits = seeds(100).map((seed) => regimesOfMoves(drawChain(chain, length + 1, seed).moves));
  return recoveryOf(mixtureOf(chain), fits);
}

/** The share of steps on which `states` are the path's own. */
export function accuracy({ stressed }: ChainPath, states: boolean[]): number {
  return mean(stressed.map((is, step) => is === states[step]));
}

/** The command's estimate after each move, taken as a day's change in basis points. The first few moves have none. */
export async function replayChain({ moves }: ChainPath): Promise<(Estimate | undefined)[]> {
  let rate = 5;
  const ticks = [0, ...moves].map((move, day) => ({
    symbol: 'SIM',
    time: new Date(Date.UTC(2000, 0) + day * DAY).toISOString(),
    rate: (rate += move / 100),
  }));
  const estimates = await replayRegimes(['-'], ticks.map((tick) => JSON.stringify(tick)).join('\n'));
  const byTime = new Map(estimates.flatMap((each) => (each.final ? [] : [[each.time, each] as const])));
  return ticks.slice(1).map(({ time }) => byTime.get(time));
}

/** Hamilton's filter at the true parameters, which no fit can expect to beat. */
export function trueFilter({ ratio, stays }: Chain, { moves }: ChainPath): boolean[] {
  let filtered = 0;
  return moves.map((move) => {
    const predicted = filtered * (1 - 1 / stays[1]) + (1 - filtered) / stays[0];
    const stressed = (predicted * Math.exp(-0.5 * (move / ratio) ** 2)) / ratio;
    filtered = stressed / (stressed + (1 - predicted) * Math.exp(-0.5 * move ** 2));
    return filtered > 0.5;
  });
}

/** The filtered states of statsmodels' fit to each whole path; null if PYTHON has no statsmodels. */
export function batchFilter(paths: ChainPath[]): boolean[][] | null {
  const version = versionOf('statsmodels');
  if (!version) return null;
  const task = paths.map(({ moves }) => moves);
  return runPython(new URL('markov-switching.py', import.meta.url), version, task) as boolean[][];
}
