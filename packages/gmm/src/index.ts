export type { Grid, Vector } from './algebra.ts';
export {
  type Dependence,
  fitGee,
  fitGmm,
  type MomentFunction,
  type MomentModel,
  rowConditions,
} from './batch.ts';
export * from './conditions.ts';
export type { Failure } from './failure.ts';
export * from './feature-sums.ts';
export * from './nested.ts';
export * from './solve.ts';
export * from './weight-matrix.ts';
