export { askedBaskets, type BasketOptions, type KnownSeries } from './basket/definition.ts';
export { drive } from './drive.ts';
export { inOrder, type Observation, type ObservationBatch, type Revision } from './observe/observation.ts';
export {
  estimate,
  type PipelineSource,
  toEstimates,
  toObservations,
  withBaskets,
  withoutRevisions,
} from './operators.ts';
export { type PipelineConfig, type PipelineOptions, pipelineOptions, resolvePipeline } from './options.ts';
export type { StatePart } from './state/format.ts';
export { StateMismatch } from './state/mismatch.ts';
export { type EstimateBatch, PipelineState } from './state/pipeline-state.ts';
export type { TickInput } from './tick-input.ts';
