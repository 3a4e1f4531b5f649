export type { Measure, Measures, Quoting } from './measures.ts';
export { measuresOf, PLAIN, SHARE, spanMeasure, SPEED, terminalMeasures } from './measures.ts';
export {
  formatAmount,
  formatChange,
  formatCount,
  formatFigure,
  formatInterval,
  formatNumber,
  formatP,
  NONE,
  withUnitAfter,
} from './numbers.ts';
export { fanOf, formatProbability } from './fan.ts';
export type { Band, Cell, Chart, Headline, Line, Medium, Shown, Table, Values } from './view.ts';
export { interpolate } from './view.ts';
export {
  capitalised,
  formatMoment,
  formatSample,
  formatSpan,
  formatSteps,
  formatTenor,
  stepName,
} from './words.ts';
