const messages = {
  'too-few-rows': 'there are too few rows',
  'not-finite': 'the criterion is not finite at the starting values',
  'not-converged': 'the search did not converge',
  infeasible: 'zero lies outside the convex hull of the moments',
  singular: 'fewer moments vary independently than there are parameters',
  unidentified: 'the data do not tell the parameters apart',
};

/** Why there is no estimate. It holds no parameters, so that a starting guess is never taken for a result. */
export interface Failure {
  ok: false;
  reason: keyof typeof messages;
  message: string;
}

export function failure(reason: Failure['reason'], message = messages[reason]): Failure {
  return { ok: false, reason, message };
}
