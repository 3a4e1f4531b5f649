import { normalQuantile } from '@driftline/core';
import { estimateRates, simulate } from '@driftline/rates';
import type { Figure } from '@driftline/schema';
import { given, seeds, shareOf, summarise, type Summary } from './summary.ts';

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
  const covers = (key: keyof FloorResult['coverage'], truth: number): number =>
    shareOf(runs.map(({ floor }) => holds(floor[key], truth)));
  return {
    shadow: plainly('shadow'),
    plain: plainly('seen'),
    floor: {
      beta: summarise(runs.map(({ floor }) => given(floor.beta).value)),
      sigma: summarise(runs.map(({ floor }) => given(floor.vol).value)),
    },
    censoredShare: summarise(runs.map(({ floor }) => floor.censoredShare)).mean,
    coverage: { alpha: covers('alpha', alpha), beta: covers('beta', beta), vol: covers('vol', SIGMA) },
  };
}

function holds(figure: Figure | null, truth: number): boolean {
  return figure !== null && (figure.low ?? -Infinity) <= truth && truth <= (figure.high ?? Infinity);
}
