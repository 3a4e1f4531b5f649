export type { Grid, Vector } from '@driftline/numerics';
export {
  type Dependence,
  fitGee,
  fitGmm,
  type MomentFunction,
  type MomentModel,
  rowConditions,
} from './batch.ts';
export * from './conditions.ts';
export * from './empirical-likelihood.ts';
export * from './empirical-ratio.ts';
export type { Failure } from './failure.ts';
export * from './feature-sums.ts';
export * from './likelihood.ts';
export * from './linear-gmm.ts';
export * from './minimum-distance.ts';
export * from './missing-data.ts';
export { type ChiSquareTest, type NestedModel, nestedTest, waldTest } from './nested.ts';
export * from './one-pass-gmm.ts';
export * from './profile.ts';
export * from './refit.ts';
export * from './solve.ts';
export { type Inverse, invertCovariance } from '@driftline/numerics';
