export type { TroubleListener } from './failures.ts';
export * from './options.ts';
export { TickPublisher } from './publisher.ts';
export { type EstimateBatch, readEstimates, type Reading } from './read-estimates.ts';
