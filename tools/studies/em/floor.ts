import { normalQuantile } from '@driftline/core';
import { estimateRates, simulate } from '@driftline/rates';
import { covers, given, mean, seeds, summarise, type Summary } from '../summary.ts';

export interface FloorCase {
  beta: number;
  years: number;
  stepsPerYear: number;
}

export type FloorResult = Record<'shadow' | 'plain' | 'floor', { beta: Summary; sigma: Summary }> & {
  censoredShare: number;
  coverage: Record<'alpha' | 'beta' | 'vol', number>;
};

export const SIGMA = 1;

/** Vasicek paths that spend a third of their time under a floor at zero: fitted unfloored, plainly, and by `floor`. */
export function floorStudy({ beta, years, stepsPerYear }: FloorCase, paths: number): FloorResult {
  const alpha = (normalQuantile(2 / 3) * SIGMA) / Math.sqrt(2 * beta);
  const params = { alpha, beta, sigma: SIGMA };
  const runs = seeds(paths).map((seed) => {
    const shadow = simulate({ length: years * stepsPerYear, params, start: alpha, stepsPerYear, seed });
    const floored = shadow.map((rate) => Math.max(rate, 0));
    const seen = estimateRates(floored, { stepsPerYear, floor: 0, only: ['drift', 'vol', 'floor'] });
    return {
      shadow: estimateRates(shadow, { stepsPerYear, only: ['drift', 'vol'] }),
      seen,
      floor: given(seen.floor),
    };
  });
  const plainly = (which: 'shadow' | 'seen'): FloorResult['plain'] => ({
    beta: summarise(runs.map((run) => given(run[which].drift.ols).beta)),
    sigma: summarise(runs.map((run) => given(run[which].vol).value)),
  });
  const coverage = (key: keyof FloorResult['coverage'], truth: number): number =>
    mean(runs.map(({ floor }) => (key === 'alpha' && !floor.alpha) || covers(floor[key], truth)));
  return {
    shadow: plainly('shadow'),
    plain: plainly('seen'),
    floor: {
      beta: summarise(runs.map(({ floor }) => given(floor.beta).value)),
      sigma: summarise(runs.map(({ floor }) => given(floor.vol).value)),
    },
    censoredShare: mean(runs.map(({ floor }) => floor.censoredShare)),
    coverage: { alpha: coverage('alpha', alpha), beta: coverage('beta', beta), vol: coverage('vol', SIGMA) },
  };
}
