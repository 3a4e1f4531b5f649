export * from './drive.ts';
export type { Clock } from './observe/clock.ts';
export type { Observation, ObservationBatch } from './observe/observation.ts';
export * from './operators.ts';
export * from './options.ts';
export type { StatePart } from './state/format.ts';
export { StateMismatch } from './state/mismatch.ts';
export * from './state/pipeline-state.ts';
