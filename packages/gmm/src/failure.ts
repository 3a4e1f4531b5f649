import { failure, type Failure } from '@driftline/core';

const messages = {
  'too-few-rows': 'there are too few rows',
  'not-finite': 'the criterion is not finite at the starting values',
  'not-converged': 'the search did not converge',
  infeasible: 'zero lies outside the convex hull of the moments',
  singular: 'fewer moments vary independently than there are parameters',
  unidentified: 'the data do not tell the parameters apart',
};

/** Why a search gave no estimate. */
export type FitFailure = Failure<keyof typeof messages>;

export function noFit(reason: keyof typeof messages, message = messages[reason]): FitFailure {
  return failure(reason, message);
}
