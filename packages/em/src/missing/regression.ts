import { type Failure, failure } from '@driftline/core';
import { addOuter, diagonal, dot, invert, plus, times, zeros } from '@driftline/numerics';

export type Family = 'linear' | 'logistic';

/** One row of a regression. `x` starts with the intercept's 1. */
export interface Case {
  y: number;
  x: number[];
  weight: number;
}

export interface Regression {
  coefficients: number[];
  /** The inverse of minus the slope of the summed score. */
  bread: number[][];
}

const MOST_ITERATIONS = 30;

/** The outcome less its fitted mean. A row's score is this times x. */
export function residual(family: Family, coefficients: number[], { y, x }: Pick<Case, 'y' | 'x'>): number {
  const index = dot(coefficients, x);
  return y - (family === 'linear' ? index : 1 / (1 + Math.exp(-index)));
}

/** The summed score, and minus its slope. */
export function derivatives(
  family: Family,
  coefficients: number[],
  cases: Case[],
): { score: number[]; information: number[][] } {
  const score = zeros(coefficients.length);
  const information = diagonal(zeros(coefficients.length));
  for (const each of cases) {
    const error = residual(family, coefficients, each);
    const slope = family === 'linear' ? 1 : Math.abs(error) * (1 - Math.abs(error));
    for (let index = 0; index < score.length; index++) score[index] += each.weight * error * each.x[index];
    addOuter(information, each.x, each.weight * slope);
  }
  return { score, information };
}

/** Solves Σw·x·(y − mean) = 0 by Newton's method, which for `linear` is one step. Or says why it cannot. */
export function regress(family: Family, cases: Case[], start?: number[]): Regression | Failure {
  if (cases.length === 0 || cases.length <= cases[0].x.length)
    return failure('few-rows', 'There are too few complete rows.');
  const size = cases[0].x.length;
  let coefficients = start ?? zeros(size);
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const { score, information } = derivatives(family, coefficients, cases);
    const bread = invert(information);
    if (!bread && iteration === 0)
      return failure('singular', 'A covariate is constant, or a mix of the others, where all are present.');
    if (!bread) break;
    const step = times(bread, score);
    coefficients = plus(coefficients, step);
    if (family === 'linear' || step.every((length) => Math.abs(length) < 1e-7))
      return { coefficients, bread };
  }
  return failure(
    'unbounded',
    'The outcome never varies, or the covariates foretell it perfectly, so the odds are unbounded.',
  );
}
