// `driftline/schema`: ticks, options and estimates, as types and validators.
export {
  addTickRecord,
  type Figure,
  figureSchema,
  eventLimits,
  formatTick,
  option,
  type OptionsIn,
  type OptionsOut,
  type Origin,
  parseOptions,
  parseTick,
  type Reject,
  type RejectReason,
  rejectReasons,
  type Tick,
  type TickBatch,
  tickLimits,
  type TickRecord,
  tickSchema,
  type Unit,
  UsageError,
} from '@driftline/schema';
export { type Estimate, estimateSchema, type Note, type NoteCode } from './estimate.ts';
export type { Alert } from '../sections/alerts/declaration.ts';
