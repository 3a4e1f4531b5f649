import { Z95 } from '@driftline/core';
import { FORGETTING, FROM_START, OFFSETS, REVERSIONS } from './unit-root-table.ts';

/**
 * What the AR(1) fit says, in the units in which its distribution is known. Reversion is c = −n · slope over n
 * moves, about β times the years observed. Distances are in standard deviations of the whole window's movement.
 */
export interface ReversionEvidence {
  /** The least-squares c and its standard error. */
  reversion: number;
  error: number;
  /** From the first level to the last, and to the mean. */
  toLast: number;
  toMean: number;
  /** 0 under equal weights, rising to 1 once exponential forgetting has lost sight of the start. */
  forgotten: number;
  /** The share of the level's movement that the fitted moves hold; the rest came across gaps. */
  observedShare: number;
}

/** The table's three quantiles of t: 2.5%, 50% and 97.5%. */
const [LOW, MEDIAN, HIGH] = [0, 1, 2];
const NORMAL = [-Z95, 0, Z95];
/** Every tabulated quantile lies inside ±`T_LIMIT`. */
const T_LIMIT = 4;
const T_STRIDE = 0.125;

/**
 * The median-unbiased c and its 95% interval, by inverting the t-test.
 *
 * Near a unit root t = (c − ĉ)/error is far from normal, and its quantiles depend on c and on how far from α the
 * rate started. Given c, the offset u = toLast + c · toMean is sufficient for α, so quantiles that are conditional
 * on u hold wherever α lies. The estimate is the c at which t is its own median; the interval ends where t leaves
 * its central 95%.
 */
export function invertReversion(evidence: ReversionEvidence): { value: number; low: number; high: number } {
  const at = (t: number): number => evidence.reversion + t * evidence.error;
  // Below c = 0 a quantile may be crossed again. Walking from zero lets the test of a random walk pick the side.
  const start = Math.min(Math.max(-evidence.reversion / evidence.error, -T_LIMIT), T_LIMIT);
  const crossing = (quantile: number): number => {
    const gap = (t: number): number => t - quantileOfT(quantile, at(t), evidence);
    let [t, before] = [start, gap(start)];
    const stride = before < 0 ? T_STRIDE : -T_STRIDE;
    for (;;) {
      const after = gap(t + stride);
      if (!(after * stride <= 0)) return at(t + (stride * before) / (before - after));
      t += stride;
      before = after;
    }
  };
  return { value: crossing(MEDIAN), low: crossing(LOW), high: crossing(HIGH) };
}

/** Offsets are tabulated in multiples of this, as a start must be further out to matter when reversion is fast. */
export function offsetUnit(reversion: number): number {
  return 1 + Math.abs(reversion) / 8;
}

function quantileOfT(quantile: number, reversion: number, evidence: ReversionEvidence): number {
  const { toLast, toMean, forgotten, observedShare } = evidence;
  const row = locate(REVERSIONS, reversion);
  const column = locate(OFFSETS, Math.abs(toLast + reversion * toMean) / offsetUnit(reversion));
  const tabulated = (which: number): number => {
    const inRow = (index: number): number => {
      const cells = FROM_START[which][index];
      const fromStart = between(cells[column.index], cells[column.index + 1], column.share) / 100;
      const settled = FORGETTING[which][index] / 100;
      return between(between(fromStart, NORMAL[which], column.beyond), settled, forgotten);
    };
    // Past the table, the departure from normal fades as 1/√c.
    return between(
      NORMAL[which],
      between(inRow(row.index), inRow(row.index + 1), row.share),
      Math.sqrt(1 - row.beyond),
    );
  };
  if (observedShare === 1) return tabulated(quantile);
  // Movement across gaps is unrelated to the residuals, and mixes a normal variable into t.
  const median = tabulated(MEDIAN);
  const spread = between(NORMAL[quantile] ** 2, (tabulated(quantile) - median) ** 2, observedShare);
  return Math.sqrt(observedShare) * median + Math.sign(NORMAL[quantile]) * Math.sqrt(spread);
}

/** The grid cell that holds `value` and the share of it passed. Outside the grid, `beyond` rises from 0 to 1. */
function locate(grid: readonly number[], value: number): { index: number; share: number; beyond: number } {
  const inside = Math.min(Math.max(value, grid[0]), grid[grid.length - 1]);
  let index = 0;
  while (grid[index + 1] < inside) index++;
  const share = (inside - grid[index]) / (grid[index + 1] - grid[index]);
  return { index, share, beyond: inside === value ? 0 : 1 - inside / value };
}

function between(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}
