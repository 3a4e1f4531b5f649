import { type Failure, isFailure } from '@driftline/core';
import { dot, plus, solve, sumOf, times, transpose } from '@driftline/numerics';
import { type Design, scaleOf } from './design.ts';
import { type Case, derivatives, regress, type Regression } from './regression.ts';

/** How a method makes a whole sample out of the rows that it is given. */
export type Completion = (cases: Case[]) => Case[];

/**
 * How far matching rows on strata, and not exactly, has shifted each coefficient.
 *
 * The E-step should average the score over the missing covariates given a row's own observed values. It borrows from
 * rows that are only similar, and the error does not shrink as 1/√n: it grows with the strata's width, and so with
 * their dimension. To measure it, every row's missing-prone covariates are replaced by their linear prediction from
 * what is always observed. On that sample the right score is known, and the method's differs from it by the bias.
 */
export function eStepBias(design: Design, fit: Regression, completions: Completion[]): number[] {
  const predicted = withPredictedGaps(design);
  const at = (cases: Case[]): ReturnType<typeof derivatives> =>
    derivatives(design.family, fit.coefficients, cases);
  const right = at(predicted);
  const scores = completions.map((complete) => at(complete(predicted)).score);
  const excess = transpose(scores).map((values, index) => sumOf(values) / scores.length - right.score[index]);

  // Predictions vary less than the covariates do. The complete rows show how much information that leaves out.
  const { donors } = design;
  const [seen, guessed] = [design.cases, predicted].map(
    (cases) => at(donors.map((row) => cases[row])).information,
  );
  const scale = right.information[0][0] / guessed[0][0];
  const information = right.information.map((row, i) => plus(row, plus(seen[i], guessed[i], -1), scale));
  return solve(information, excess) ?? times(fit.bread, excess);
}

function withPredictedGaps({ cases, gaps, observed, donors }: Design): Case[] {
  const predictors = cases.map(() => [1]);
  const fitGap = (gap: number): Regression | Failure => {
    const rows = donors.map((row) => ({
      y: cases[row].x[gap],
      x: predictors[row],
      weight: cases[row].weight,
    }));
    return regress('linear', rows);
  };
  let fits = gaps.map(fitGap);
  for (const values of observed) {
    const { mean, sd } = scaleOf(values);
    predictors.forEach((x, row) => x.push((values[row] - mean) / sd));
    const wider = gaps.map(fitGap);
    // A variable that repeats earlier ones among the donors is left out.
    if (isFailure(wider[0])) predictors.forEach((x) => x.pop());
    else fits = wider;
  }
  return cases.map((each, row) => {
    const x = [...each.x];
    fits.forEach((fit, at) => (x[gaps[at]] = isFailure(fit) ? 0 : dot(fit.coefficients, predictors[row])));
    return { y: each.y, x, weight: each.weight };
  });
}
