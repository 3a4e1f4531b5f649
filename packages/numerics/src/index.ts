export { countBelow } from './count-below.ts';
export { effectiveCount, rowWeight } from './effective-count.ts';
export {
  conditionNumberOf,
  type Inverse,
  invert,
  invertCovariance,
  solve,
  spectrumOf,
} from './factorisations.ts';
export { fiellerInterval, type Interval, logNormalInterval, normalInterval, Z95 } from './intervals.ts';
export {
  addOuter,
  allFinite,
  diagonal,
  dot,
  type Grid,
  identity,
  plus,
  quadraticForm,
  sandwich,
  scaled,
  standardErrors,
  sumOf,
  times,
  transpose,
  type Vector,
  zeros,
} from './matrices.ts';
export { firstRoot } from './roots.ts';
