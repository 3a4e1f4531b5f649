import type { Grid, Vector } from '@driftline/numerics';

/**
 * Moment conditions E[ψ(row, θ)] = 0, as all that GMM needs of the data: their mean and covariance at any θ.
 * Both may be non-finite outside θ's domain; the search then steps back.
 */
export interface MomentConditions {
  /** The number of rows; Kish's effective number, if they are weighted. */
  count: number;
  /** The mean of ψ. */
  mean(params: Vector): Vector;
  /** The mean of ψψ′, not centred, with any autocovariance terms: `count` times the variance of `mean`. */
  covariance(params: Vector): Grid;
}
