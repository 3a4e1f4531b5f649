export {
  type EstimatesTopicOptions,
  estimatesTopicOptions,
  publisherOptions,
  type ServiceOptions,
} from './options.ts';
export { TickPublisher } from './publisher.ts';
export { type Bookmark, type EstimateRecord, type EstimateRecords, readEstimates } from './read-estimates.ts';
export type { Commit, Processor, ServiceListener } from './service/processor.ts';
export { runService } from './service/service.ts';
