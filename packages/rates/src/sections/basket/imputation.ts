// Members without a move, or without a past, are filled in by their regression on the others: the E-step of EM.
// Zeros in their place would pull their correlations towards zero.
import { dot, invertCovariance, times } from '@driftline/numerics';
import { withRidge } from './ridge.ts';
import { blockOf, indexOf, type Triangle } from './triangle.ts';

/** The moves of the `missing` members as `slopes` times those of the `given` ones, and the covariance of the rest. */
export interface Regression {
  given: readonly number[];
  missing: readonly number[];
  slopes: number[][];
  residual: number[][];
}

/** The regression in a covariance of `count` moves. It costs O(n³). */
export function regress(
  covariance: Triangle,
  count: number,
  { given, missing }: Pick<Regression, 'given' | 'missing'>,
): Regression {
  const { inverse } = invertCovariance(withRidge(blockOf(covariance, given), count));
  const cross = blockOf(covariance, missing, given);
  const slopes = cross.map((row) => times(inverse, row));
  const residual = blockOf(covariance, missing).map((row, at) =>
    row.map((entry, other) => entry - dot(slopes[at], cross[other])),
  );
  return { given, missing, slopes, residual };
}

/** Writes the missing members' rows of a matrix of second moments, from its given ones. It stays semidefinite. */
export function fillIn(moments: Triangle, { given, missing, slopes, residual }: Regression, scale = 1): void {
  const known = blockOf(moments, given);
  missing.forEach((member, at) => {
    const cross = times(known, slopes[at]);
    given.forEach((other, index) => (moments[indexOf(member, other)] = cross[index]));
    for (let other = 0; other <= at; other++)
      moments[indexOf(member, missing[other])] = dot(cross, slopes[other]) + residual[at][other] / scale;
  });
}
