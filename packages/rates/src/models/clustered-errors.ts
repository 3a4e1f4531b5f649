import { chiSquareTail } from '@driftline/core';
import type { GmmFit } from '@driftline/gmm';
import { scaled } from '@driftline/numerics';
import { intervalDispersion, longRunOf } from '../features/clustering.ts';
import type { Chronicle } from './held-line.ts';
import type { MoveSummary } from './move-summary.ts';

export type Inference = Pick<GmmFit, 'params' | 'se' | 'covariance' | 'j' | 'df' | 'pValue'>;

interface Fitted {
  /** The model's variance at a level of the rate itself, and the shift that the summary's levels have. */
  variance: (level: number) => number;
  shift: number;
  /** The variance of a squared move around the model's, over its mean squared. */
  dispersion: number;
}

/**
 * The fit with errors and a test that allow for vol that clusters in time. Both grow by the long-run variance of the
 * squared moves over their plain one. The test asks whether the level explains them, so it first takes that part out.
 */
export function underClustering(fit: Inference, summary: MoveSummary & Chronicle, fitted: Fitted): Inference {
  const { blocks = [], logVolSlope } = summary;
  const { variance, shift, dispersion } = fitted;
  const inflation = (expected: (level: number) => number): number => {
    let [moves, squares, total] = [0, 0, 0];
    const shares = blocks.map((block) => {
      const share = block.moves * expected(block.level);
      moves += block.moves;
      squares += block.squares;
      total += share;
      return share;
    });
    const residuals = blocks.map((block, at) => moves * (block.squares / squares - shares[at] / total));
    return Math.max(
      intervalDispersion({ ...longRunOf(residuals, moves), plain: dispersion }, moves) / dispersion || 1,
      1,
    );
  };
  const wider = inflation(variance);
  const { params, df } = fit;
  const errors = {
    params,
    df,
    se: scaled(fit.se, Math.sqrt(wider)),
    covariance: fit.covariance.map((row) => scaled(row, wider)),
  };
  if (df === 0) return { ...errors, j: 0, pValue: null };
  const j = fit.j / inflation((level) => 1 + 2 * logVolSlope * (level + shift - summary.level));
  return { ...errors, j, pValue: chiSquareTail(j, df) };
}
