export * from './log-bins.ts';
export type { FittedComponent } from './mixture-climb.ts';
export { type Component, responsibilities } from './mixture-likelihood.ts';
export * from './scale-mixture.ts';
