import { chiSquareTail } from '@driftline/core';
import type { GmmFit } from '@driftline/gmm';
import { scaled, zeros } from '@driftline/numerics';
import { intervalDispersion, longRunOf } from '../features/clustering.ts';
import type { ModelInput } from './drift-line.ts';

export type Inference = Pick<GmmFit, 'params' | 'se' | 'covariance' | 'j' | 'df' | 'pValue'>;

export interface Fitted {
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
export function underClustering(fit: Inference, summary: ModelInput, fitted: Fitted): Inference {
  const { blocks = [], logVolSlope } = summary;
  const { variance, shift, dispersion } = fitted;
  const inflation = (expected: (level: number) => number): number => {
    const residuals = zeros(blocks.length);
    // prettier-ignore
    let moves = 0, squares = 0, total = 0;
    for (let at = 0; at < blocks.length; at++) {
      moves += blocks[at].moves;
      squares += blocks[at].squares;
      total += residuals[at] = blocks[at].moves * expected(blocks[at].level);
    }
    for (let at = 0; at < blocks.length; at++)
      residuals[at] = moves * (blocks[at].squares / squares - residuals[at] / total);
    const { longRun, lags } = longRunOf(residuals, moves);
    return Math.max(intervalDispersion({ plain: dispersion, longRun, lags }, moves) / dispersion || 1, 1);
  };
  const wider = inflation(variance);
  const { params, df } = fit;
  const j = df && fit.j / inflation((level) => 1 + 2 * logVolSlope * (level + shift - summary.level));
  return {
    params,
    se: scaled(fit.se, Math.sqrt(wider)),
    covariance: fit.covariance.map((row) => scaled(row, wider)),
    j,
    df,
    pValue: df === 0 ? null : chiSquareTail(j, df),
  };
}
