export * from './rate-distribution.ts';
export * from './sections.ts';
export { riskNeutral, type ShortRate } from './short-rate.ts';
export * from './zero-yields.ts';
