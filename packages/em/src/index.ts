export * from './censoring/kaplan-meier.ts';
export * from './censoring/lifetimes.ts';
export * from './censoring/normal.ts';
export {
  medianSurvival,
  survivalAt,
  type SurvivalCurve,
  type SurvivalStep,
} from './censoring/survival-curve.ts';
export { type BatchFit, type BatchOptions, fitEm } from './engine/batch.ts';
export type { EmFit, EmModel, Run, Sample } from './engine/model.ts';
export * from './engine/monte-carlo.ts';
export * from './engine/online.ts';
export type { OnlineFit } from './engine/tally.ts';
export type { IncompleteData, IncompleteOptions } from './missing/design.ts';
export * from './missing/hot-deck.ts';
export { type Coefficient, fitMeanScore, type IncompleteFit } from './missing/mean-score.ts';
export type { FittedComponent } from './mixtures/climb.ts';
export * from './mixtures/gaussian-mixture.ts';
export { attributedMeans, type Component, responsibilities } from './mixtures/likelihood.ts';
export * from './mixtures/log-bins.ts';
export * from './mixtures/models.ts';
export * from './mixtures/scale-mixture.ts';
