export type { TroubleListener } from './failures.ts';
export * from './options.ts';
export { TickPublisher } from './publisher.ts';
export { type EstimateRecord, type EstimateRecords, readEstimates, type Reading } from './read-estimates.ts';
export type { Commit, Processor, ServiceListener } from './service/processor.ts';
export { runService } from './service/service.ts';
