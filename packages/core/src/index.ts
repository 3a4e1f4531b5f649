export { Z95 } from '@driftline/numerics';
export { chiSquareTail, normalCdf, normalDensity, normalQuantile } from './distributions.ts';
export {
  asColumns,
  checkBatch,
  type Columns,
  type Estimator,
  type MergeableEstimator,
  type Restorable,
  type Summary,
} from './estimator.ts';
export { type Failure, failure, isFailure } from './failure.ts';
export { Moments, type MomentsReading, type MomentsSnapshot } from './moments.ts';
export { meanOf, shiftPowerSums } from './power-sums.ts';
export { type Random, seededRandom } from './random.ts';
export { Rolling, type RollingSnapshot } from './rolling.ts';
export { DAY, HOUR, lengthOf, MINUTE, periodOf, type Span, subtractSpan } from './span.ts';
export { type Fold, WindowSums } from './window-sums.ts';
export type { Rows } from './rows.ts';
export { Window, type WindowMarks, type WindowSpec } from './window.ts';
