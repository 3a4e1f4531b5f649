import { type Failure, failure, isFailure } from '@driftline/core';
import {
  addOuter,
  diagonal,
  dot,
  sandwich,
  scaled,
  standardErrors,
  times,
  transpose,
  zeros,
} from '@driftline/numerics';
import { type Design, designOf, type IncompleteData, type IncompleteOptions, weightOf } from './design.ts';
import { type Completion, eStepBias } from './e-step-bias.ts';
import { type Case, regress, type Regression, residual } from './regression.ts';

export interface Coefficient {
  value: number;
  se: number;
  /** The estimated shift in `value` that comes from matching rows on strata, and not exactly. */
  bias: number;
  /** The value if incomplete rows are simply dropped. */
  completeCases: number | null;
}

export interface IncompleteFit {
  /** The intercept, then a slope for each covariate. Null if there is no answer; `note` then says why. */
  coefficients: Coefficient[] | null;
  /** Whether some coefficient's `bias` exceeds its standard error. */
  biased: boolean;
  strata: number;
  note: string | null;
}

/** A fit on the standardised covariates. */
export interface Solution extends Regression {
  covariance: number[][];
  completions: Completion[];
}

/**
 * Reilly and Pepe's mean score: an incomplete row's score is the mean score of the complete rows in its stratum.
 * That is the complete-case fit with weights N/n, the stratum's rows over its complete ones. O(n log² n).
 */
export function fitMeanScore(data: IncompleteData, options: IncompleteOptions = {}): IncompleteFit {
  const design = designOf(data, options);
  return report(design, solveMeanScore(design));
}

export function solveMeanScore(design: Design): Solution | Failure {
  const { family, cases, strata } = design;
  const orphans = strata.flatMap(({ donors, incomplete }) => (donors.length ? [] : incomplete)).length;
  if (orphans > 0) {
    const message = `No complete row matches ${orphans} of the incomplete ones, so nothing can stand in for what they lack.`;
    return failure('no-donor', message);
  }
  const inflate: Completion = (rows) =>
    strata.flatMap(({ donors, incomplete }) => {
      const factor = 1 + weightOf(rows, incomplete) / weightOf(rows, donors);
      return donors.map((row) => ({ y: rows[row].y, x: rows[row].x, weight: factor * rows[row].weight }));
    });
  const fit = regress(family, inflate(cases));
  if (isFailure(fit)) return fit;
  return { ...fit, covariance: sandwich(fit.bread, scoreVariance(design, fit)), completions: [inflate] };
}

/**
 * Reilly and Pepe's variance, as the sum of each row's squared influence: its stratum's mean score, plus, if it is
 * complete, N/n times its own score's distance from that mean. It does not assume that the model's variance is right.
 */
function scoreVariance(design: Design, { coefficients }: Regression): number[][] {
  const { family, cases, strata } = design;
  const variance = diagonal(zeros(coefficients.length));
  const forFitting = design.donors.length / (design.donors.length - coefficients.length);
  const scoreOf = (each: Case): number[] => scaled(each.x, residual(family, coefficients, each));
  for (const { donors, incomplete } of strata) {
    const donorWeight = weightOf(cases, donors);
    const factor = 1 + weightOf(cases, incomplete) / donorWeight;
    const scores = donors.map((row) => scoreOf(cases[row]));
    const shares = donors.map((row) => cases[row].weight / donorWeight);
    const mean = times(transpose(scores), shares);
    // Distances from a mean of n fall short by (n − 1)/n. One donor has none, so its whole score is taken for noise.
    const lost = dot(shares, shares);
    const stretch = lost < 0.9 ? Math.sqrt((factor * factor - lost) / (1 - lost)) : null;
    scores.forEach((score, index) => {
      const influence = score.map((own, at) =>
        stretch === null ? factor * own : mean[at] + stretch * (own - mean[at]),
      );
      addOuter(variance, influence, forFitting * cases[donors[index]].weight ** 2);
    });
    for (const row of incomplete) addOuter(variance, mean, cases[row].weight ** 2);
  }
  return variance;
}

/** Puts a solution into the covariates' own units, beside its bias and the complete-case fit. */
export function report(design: Design, solution: Solution | Failure): IncompleteFit {
  const { family, cases, strata, toUnits } = design;
  if (isFailure(solution))
    return { coefficients: null, biased: false, strata: strata.length, note: solution.message };
  const completeCases = design.donors.map((row) => cases[row]);
  const plain = regress(family, completeCases);
  const bias =
    design.gaps.length > 0 ? eStepBias(design, solution, solution.completions) : zeros(toUnits.length);
  const errors = standardErrors(sandwich(toUnits, solution.covariance));
  const coefficients = toUnits.map((row, index) => ({
    value: dot(row, solution.coefficients),
    se: errors[index],
    bias: dot(row, bias),
    completeCases: isFailure(plain) ? null : dot(row, plain.coefficients),
  }));
  const worst = Math.max(...coefficients.map((each) => (each.se > 0 ? Math.abs(each.bias) / each.se : 0)));
  const note = `Rows are matched on strata so wide that a coefficient is biased by about ${worst.toFixed(1)} standard errors.`;
  return { coefficients, biased: worst > 1, strata: strata.length, note: worst > 1 ? note : null };
}
