/** The half-width of a 95% normal interval, in standard errors. */
export const Z95 = 1.959963984540054;

/** An estimate with its standard error and its 95% interval. A null end is unbounded. */
export interface Interval {
  value: number;
  low: number | null;
  high: number | null;
  se: number;
}

/** The interval of an estimate whose error is normal. */
export function normalInterval(value: number, se: number): Interval & { low: number; high: number } {
  return { value, low: value - Z95 * se, high: value + Z95 * se, se };
}

/** The interval of a positive estimate, from its logarithm and the standard error of that logarithm. */
export function logNormalInterval(log: number, logSe: number): Interval {
  const value = Math.exp(log);
  const high = Math.exp(log + Z95 * logSe);
  return { value, low: Math.exp(log - Z95 * logSe), high: high < Infinity ? high : null, se: value * logSe };
}

/**
 * Fieller's interval for top/bottom: the values r at which top − r·bottom is within chance of zero. Both ends are null
 * when `bottom` is itself within chance of zero. `se` is the delta method's.
 */
export function fiellerInterval(
  top: number,
  bottom: number,
  [topVariance, covariance, bottomVariance]: readonly number[],
): Interval {
  const value = top / bottom;
  // The quadratic is solved for r − value, in terms of top − value·bottom: its variance, and its covariance with bottom.
  const shared = covariance - value * bottomVariance;
  const variance = Math.max(topVariance - value * (covariance + shared), 0);
  const se = Math.sqrt(variance) / Math.abs(bottom);
  const leading = (bottom / Z95) ** 2 - bottomVariance;
  if (!(leading > 0)) return { value, low: null, high: null, se };
  const half = Math.sqrt(shared * shared + leading * variance);
  return { value, low: value - (shared + half) / leading, high: value - (shared - half) / leading, se };
}
