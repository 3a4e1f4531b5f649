import { Z95 } from '@driftline/core';
import { firstRoot } from '@driftline/numerics';
import { FORGETTING, FROM_START, OFFSETS, REVERSIONS } from './unit-root-table.ts';

/**
 * What the AR(1) fit says, in the units in which its distribution is known. Reversion is c = −n · slope over n
 * moves, about β times the years observed. Distances are in standard deviations of the whole window's movement.
 */
export interface ReversionEvidence {
  /** n, the effective count of moves. */
  count: number;
  /** The least-squares c, White's standard error, and the one that would hold under constant vol. */
  reversion: number;
  error: number;
  plainError: number;
  /** From the first level to the last, and to the mean. */
  toLast: number;
  toMean: number;
  /** 0 under equal weights, rising to 1 once exponential forgetting has lost sight of the start. */
  forgotten: number;
  /** The share of the level's movement that the fitted moves hold; the rest came across gaps. */
  observedShare: number;
}

/** The table's three quantiles of t. */
const [LOW, MEDIAN, HIGH] = [0, 1, 2];
/** Every tabulated quantile lies inside ±`T_LIMIT`. */
const T_LIMIT = 4;
const T_STRIDE = 0.25;
/** White's error over the plain one, past which the excess is put down to spikes. */
export const SPIKY = 1.5;
/** White's errors are too small in short samples. Factors of 1 + these/n restore the quantiles in simulation. */
const SMALL_SAMPLE = { median: 3, interval: 6 };
/** The normal quantile that leaves 5% in one tail. */
const Z90 = 1.6448536269514722;

/**
 * The median-unbiased c and its 95% interval, all zero or more, by inverting the t-test.
 *
 * Near a unit root t = (c − ĉ)/error is far from normal, and its quantiles depend on c and on how far from α the
 * rate started. Given c, the offset u = toLast + c · toMean is sufficient for α, so quantiles that are conditional
 * on u hold wherever α lies. The estimate is the c at which t is its own median.
 */
export function invertReversion(evidence: ReversionEvidence): { value: number; low: number; high: number } {
  const { reversion, count } = evidence;
  const error = evidence.error * (1 + SMALL_SAMPLE.interval / count);
  const low = crossing(LOW, { ...evidence, error }, Math.max(reversion - T_LIMIT * error, 0));
  // A few spikes can make White's error huge. That widens the interval, but does not add to the bias.
  const forBias = Math.min(evidence.error, SPIKY * evidence.plainError) * (1 + SMALL_SAMPLE.median / count);
  const value = crossing(
    MEDIAN,
    { ...evidence, error: forBias },
    Math.max(reversion - T_LIMIT * forBias, low),
  );
  // A rate that wandered further than a random walk usually does gets the upper end of one that did not.
  // Otherwise the interval would shrink to nothing just where the model fits worst.
  const typical = Math.max(reversion, -error * quantileOfT(MEDIAN, 0, evidence));
  return { value, low, high: crossing(HIGH, { ...evidence, error, reversion: typical }, value) };
}

/**
 * The three quantiles, as points of the normal distribution. While c and the offset are small, the interval's upper
 * end never falls below c, so the lower end takes the whole 5%. It gives half back as either grows.
 */
export function normalPoints(reversion: number, offset: number): number[] {
  return [between(-Z95, -Z90, Math.exp(-((reversion / 8) ** 2) - (offset / 6) ** 2)), 0, Z95];
}

/** Offsets are tabulated in multiples of this, as a start must be further out to matter when reversion is fast. */
export function offsetUnit(reversion: number): number {
  return 1 + reversion / 8;
}

/** The least c, from `start` up, at which t reaches its quantile. */
function crossing(quantile: number, evidence: ReversionEvidence, start: number): number {
  const { reversion, error } = evidence;
  const gap = (c: number): number => (c - reversion) / error - quantileOfT(quantile, c, evidence);
  // The quantiles are interpolated from a table, so a straight line across one stride is as good as they are.
  return firstRoot(gap, { from: start, stride: T_STRIDE * error, tolerance: Infinity }) ?? start;
}

function quantileOfT(quantile: number, reversion: number, evidence: ReversionEvidence): number {
  const { toLast, toMean, forgotten, observedShare } = evidence;
  const offset = Math.abs(toLast + reversion * toMean) / offsetUnit(reversion);
  const normal = normalPoints(reversion, offset);
  const row = locate(REVERSIONS, reversion);
  const column = locate(OFFSETS, offset);
  const tabulated = (which: number): number => {
    const inRow = (index: number): number => {
      const cells = FROM_START[which][index];
      const fromStart = between(cells[column.index], cells[column.index + 1], column.share) / 100;
      const settled = FORGETTING[which][index] / 100;
      return between(between(fromStart, normal[which], column.beyond), settled, forgotten);
    };
    const inTable = between(inRow(row.index), inRow(row.index + 1), row.share);
    // Past the table, the departure from normal fades as 1/√c.
    return between(normal[which], inTable, Math.sqrt(1 - row.beyond));
  };
  if (observedShare === 1) return tabulated(quantile);
  // Movement across gaps is unrelated to the residuals, and mixes a normal variable into t.
  const median = tabulated(MEDIAN);
  const spread = between(normal[quantile] ** 2, (tabulated(quantile) - median) ** 2, observedShare);
  return Math.sqrt(observedShare) * median + Math.sign(normal[quantile]) * Math.sqrt(spread);
}

/** The grid cell that holds `value` and the share of it passed. Past the grid, `beyond` rises from 0 to 1. */
function locate(grid: readonly number[], value: number): { index: number; share: number; beyond: number } {
  const inside = Math.min(value, grid[grid.length - 1]);
  let index = 0;
  while (grid[index + 1] < inside) index++;
  const share = (inside - grid[index]) / (grid[index + 1] - grid[index]);
  return { index, share, beyond: inside === value ? 0 : 1 - inside / value };
}

function between(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}
