export { printable, quote, UsageError } from './errors.ts';
export { type Figure, figureSchema, toDecimal, type Unit, unitSchema } from './figure.ts';
export {
  type Duration,
  duration,
  flagOf,
  formatDuration,
  instant,
  listOf,
  namedNumbers,
  names,
  numeric,
  option,
  type OptionGroup,
  type OptionHelp,
  optionHelp,
  type OptionsIn,
  type OptionsOut,
  parsedBy,
  parseDuration,
  parseOptions,
  toggle,
} from './option.ts';
export {
  addTickRecord,
  eventLimits,
  formatTick,
  midAfter,
  type Origin,
  parseTick,
  type Reject,
  type RejectReason,
  rejectReasons,
  type Tick,
  type TickBatch,
  tickLimits,
  type TickRecord,
  tickSchema,
} from './tick.ts';
export { curveOf, inTenorOrder, tenorOf } from './tenor.ts';
export { epochProblem, formatTime, parseIsoTime } from './time.ts';
