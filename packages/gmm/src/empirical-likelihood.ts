import type { Vector } from '@driftline/numerics';
import { type Dependence, fitGmm, type MomentModel } from './batch.ts';
import { empiricalRatio } from './empirical-ratio.ts';
import { type FitFailure, noFit } from './failure.ts';
import { type LikelihoodFit, type LogLikelihood, maximiseLikelihood } from './likelihood.ts';
import { type ChiSquareTest, chiSquareTest } from './nested.ts';

type Options<Row> = Pick<MomentModel<Row>, 'moments'> & Pick<Dependence, 'weights'>;

/** `statistic` tests the surplus moments, as J does. */
export interface EmpiricalFit extends LikelihoodFit, ChiSquareTest {
  /** The rows' probabilities at the estimate: a distribution under which every moment holds. */
  probabilities: Vector;
}

/** ln R(θ), the profile empirical log-likelihood ratio of independent rows; −Infinity where θ is infeasible. */
export function empiricalLikelihood<Row>(
  rows: readonly Row[],
  { moments, weights }: Options<Row>,
): LogLikelihood {
  return (params) => {
    const ratio = empiricalRatio(
      rows.map((row) => moments(row, params)),
      weights,
    );
    return ratio.feasible ? -ratio.statistic / 2 : -Infinity;
  };
}

/**
 * Qin and Lawless's maximum empirical likelihood estimate. The search starts from GMM's, so `start` need not be feasible.
 * For intervals, give `empiricalLikelihood` and this fit to `ratioInterval`.
 */
export function fitEmpiricalLikelihood<Row>(
  rows: readonly Row[],
  { moments, start, weights }: Options<Row> & MomentModel<Row>,
): EmpiricalFit | FitFailure {
  const rough = fitGmm(rows, { moments, start, weights });
  if (!rough.ok) return rough;
  const fit = maximiseLikelihood(empiricalLikelihood(rows, { moments, weights }), rough.params, rough.se);
  if (!fit.ok) return fit.reason === 'not-finite' ? noFit('infeasible') : fit;
  const ratio = empiricalRatio(
    rows.map((row) => moments(row, fit.params)),
    weights,
  );
  if (!ratio.feasible) return noFit('infeasible');
  const { statistic, probabilities } = ratio;
  return { ...fit, ...chiSquareTest(statistic, ratio.rank - start.length), probabilities };
}
