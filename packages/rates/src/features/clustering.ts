import { dot } from '@driftline/numerics';

/** A long-run variance up to this multiple of the plain one may be chance; past it, vol is taken to cluster. */
export const CLUSTERED = 1.5;

/** The variance of a squared move over its mean squared: alone, and with its autocovariances up to `lags` added. */
export interface Dispersion {
  plain: number;
  longRun: number;
  lags: number;
}

/** ν, the degrees of freedom of a long-run variance that reaches over `lags` of `count` moves. */
export function freedomOf(lags: number, count: number): number {
  return Math.max(count / (2 * lags + 1) - 1, 2);
}

/** The dispersion for a 95% normal interval. The clustered part is widened as Student's t would, by its Cornish-Fisher series. */
export function intervalDispersion({ plain, longRun, lags }: Dispersion, count: number): number {
  const freedom = freedomOf(lags, count);
  const widening = 1 + 1.21 / freedom + 1.44 / freedom ** 2 + 1.3 / freedom ** 3;
  return longRun + Math.max(longRun - CLUSTERED * plain, 0) * (widening ** 2 - 1);
}

/**
 * The long-run variance, per move, of residuals that are summed by block of time, and the lag in moves that it reaches.
 * Autocovariances are added in pairs for as long as a pair is positive (Geyer's rule).
 */
export function longRunOf(residuals: number[], moves: number): Omit<Dispersion, 'plain'> {
  let longRun = -dot(residuals, residuals) / moves;
  let lag = 0;
  for (; lag <= residuals.length / 4; lag += 2) {
    const pair = pairAt(residuals, lag) / moves;
    if (pair <= 0) break;
    longRun += 2 * pair;
  }
  return { longRun, lags: (lag * moves) / residuals.length };
}

/** The sum of the products at `lag` and at the lag after it. */
function pairAt(values: number[], lag: number): number {
  let near = lag < values.length ? values[lag] * values[0] : 0;
  let far = 0;
  for (let at = lag + 1; at < values.length; at++) {
    near += values[at] * values[at - lag];
    far += values[at] * values[at - lag - 1];
  }
  return near + far;
}
