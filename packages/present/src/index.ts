export type { Measure, Measures } from './measures.ts';
export { measuresOf, PLAIN, SHARE, spanMeasure, SPEED, terminalMeasures } from './measures.ts';
export {
  formatAmount,
  formatChange,
  formatFigure,
  formatInterval,
  formatNumber,
  formatP,
  NONE,
} from './numbers.ts';
export type { Cell, Chart, Headline, Line, Medium, Shown, Table, Values } from './view.ts';
export { interpolate } from './view.ts';
export {
  capitalised,
  formatCount,
  formatMoment,
  formatSample,
  formatSteps,
  formatTenor,
  stepName,
} from './words.ts';
