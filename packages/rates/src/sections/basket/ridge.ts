import { type Grid, standardErrors } from '@driftline/numerics';

/** The share of its variance that each member keeps as its own, even if another is identical. */
export const LEAST_OWN_SHARE = 1e-8;

/**
 * A positive definite matrix from the covariance of `count` moves. With few moves for its n members, a sample shows
 * hedges that are not there. So each variance gains (2n / count)⁴, or at most all, of the part that the member's
 * closest neighbour leaves unexplained: a ridge that spares the high correlations of a curve.
 */
export function withRidge(covariance: Grid, count: number): number[][] {
  const intensity = Math.min(((2 * covariance.length) / count) ** 4, 1);
  return covariance.map((row, at) => {
    const entries = row.slice();
    entries[at] *= 1 + intensity * ownShare(covariance, at) + LEAST_OWN_SHARE;
    return entries;
  });
}

/** The share of a member's variance that its closest neighbour leaves unexplained. */
export function ownShare(covariance: Grid, member: number): number {
  const row = covariance[member];
  let explained = 0;
  for (let other = 0; other < row.length; other++)
    if (other !== member && row[other] !== 0)
      explained = Math.max(explained, (row[other] / row[member]) * (row[other] / covariance[other][other]));
  return Math.max(1 - explained, 0);
}

/** The correlations of a covariance matrix: exactly symmetric, with ones on the diagonal. */
export function correlationOf(covariance: Grid): number[][] {
  const sds = standardErrors(covariance);
  const correlation = covariance.map((row) => row.slice());
  for (let row = 0; row < sds.length; row++) {
    correlation[row][row] = 1;
    for (let column = 0; column < row; column++)
      correlation[row][column] = correlation[column][row] =
        covariance[row][column] / (sds[row] * sds[column]);
  }
  return correlation;
}
