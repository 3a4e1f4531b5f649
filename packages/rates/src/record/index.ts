// The estimate as its readers know it. Nothing here loads an estimator.
export { commonNotes, windowNotes } from './common-notes.ts';
export { type Alert, alertKinds } from '../sections/alerts/declaration.ts';
export { alertInWords } from '../sections/alerts/view.ts';
export { shapeInWords } from '../sections/smile/view.ts';
export { type Asked, type Column, columnsOf, type Declaration } from './declaration.ts';
export {
  declarations,
  type Estimate,
  estimateSchema,
  type Note,
  type NoteCode,
  noteSchema,
} from './estimate.ts';
export {
  mergeAlerts,
  type MorningColumn,
  morningColumns,
  type MorningRow,
  morningRow,
  morningRowSchema,
  RECENT_STEPS,
} from './morning.ts';
export { isComputed, type Part, partsOf } from './parts.ts';
export { weightingOf } from './weighting.ts';
