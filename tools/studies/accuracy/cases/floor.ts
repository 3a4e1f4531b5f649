import { seededRandom } from '@driftline/core';
import { simulate } from '@driftline/rates';
import { covers } from '../../summary.ts';
import { clusteredPath } from '../clustered.ts';
import { estimateDaily } from '../feed.ts';
import { type Case, MOSTLY, type Result, SHARE } from '../harness.ts';
import { spikyPath } from '../spiky.ts';

interface Shadow {
  name: string;
  beta: number;
  /** The true vol, unless it is not the same at all levels. */
  vol?: number;
  path: (seed: number) => Float64Array;
  /** Too little of the path may lie above the floor to show the long-run vol, so that row has no target. */
  volUnseen?: boolean;
  quickPaths?: number;
}

const YEAR = 252;
/** 30 bp under the shadow rate's α. */
const FLOOR = 4.7;

function behindFloor({ name, beta, vol, path, volUnseen, quickPaths }: Shadow): Case {
  return {
    name,
    paths: 500,
    quickPaths,
    trial(seed) {
      const rates = path(seed).map((rate) => Math.max(rate, FLOOR));
      const fit = estimateDaily(rates, { floor: FLOOR, only: 'floor' }).floor;
      const results: Record<string, Result> = {
        'at the floor': [SHARE, fit?.censoredShare ?? 1],
        'β interval covers': [MOSTLY, covers(fit?.beta, beta)],
        'median β': [{ summary: 'median' }, fit?.beta?.value ?? 0],
      };
      if (beta > 0) {
        results['β over the truth'] = [SHARE, (fit?.beta?.value ?? 0) > beta];
        results['α interval covers'] = [MOSTLY, !fit?.alpha || covers(fit.alpha, 5)];
      }
      if (vol) results['vol interval covers'] = [volUnseen ? SHARE : MOSTLY, covers(fit?.vol, vol)];
      return results;
    },
  };
}

function vasicek(beta: number, years: number, degreesOfFreedom?: number): Shadow['path'] {
  return (seed) =>
    simulate({
      params: { alpha: 5, beta, sigma: 1 },
      start: 5,
      length: years * YEAR,
      degreesOfFreedom,
      seed,
    });
}

/** A random walk whose vol fades to a tenth over the last 100 bp above the floor, quoted with some noise. */
function quietFloor(noise: number, seed: number): Float64Array {
  const { normal } = seededRandom(seed);
  let level = 5.2;
  return Float64Array.from({ length: 5 * YEAR }, () => {
    level += (Math.min(Math.max(level - FLOOR, 0.1), 1) * normal()) / Math.sqrt(YEAR);
    return level + noise * normal();
  });
}

export default (
  [
    { name: 'β = 0, 5y', beta: 0, vol: 1, path: vasicek(0, 5) },
    { name: 'β = 1, 5y', beta: 1, vol: 1, path: vasicek(1, 5) },
    { name: 'β = 2, 20y', beta: 2, vol: 1, path: vasicek(2, 20) },
    { name: 'β = 1, 5y, Student-t(5)', beta: 1, vol: 1, path: vasicek(1, 5, 5) },
    {
      name: 'β = 0, 5y, clustered vol',
      beta: 0,
      vol: 1,
      path: (seed) => clusteredPath(5 * YEAR, 0, seed).rates,
      volUnseen: true,
    },
    {
      name: 'β = 1, 10y, clustered vol',
      beta: 1,
      vol: 1,
      path: (seed) => clusteredPath(10 * YEAR, 1, seed).rates,
      quickPaths: 30,
    },
    { name: 'β = 0, 5y, a quiet floor', beta: 0, path: (seed) => quietFloor(0, seed) },
    {
      name: 'β = 0, 5y, a quiet floor, 1 bp of noise',
      beta: 0,
      path: (seed) => quietFloor(0.01, seed),
    },
    {
      name: 'β = 0, 5y, policy steps and spikes',
      beta: 0,
      path: (seed) => spikyPath({ length: 5 * YEAR, beta: 0, size: 10, keeps: 0.4, policy: 0.02 }, seed),
    },
  ] satisfies Shadow[]
).map(behindFloor);
