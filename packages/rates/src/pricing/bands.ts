import type { Scenario, Scenarios } from './scenarios.ts';

type Points = (number | null)[];

/** Enough for the end of a band, at a small share of the cost. */
export const BAND_RESOLUTION = 120;

/**
 * Bands around figures of the central dynamics, each for its horizon in years. On each side, the furthest that any
 * other drift takes a figure and the furthest that any other vol does are added in quadrature. So is the effect of no
 * reversion, weighted by its chance: what has not happened in T years does so within h more with probability h/(T + h).
 * Null where a scenario gives no figure.
 */
export function bandsOf(
  { otherDrifts, otherVols, withoutReversion, years }: Scenarios,
  central: Points,
  horizons: number | number[],
  figuresOf: (dynamics: Scenario) => Points,
): [low: Points, high: Points] {
  const groups = [otherDrifts, otherVols, withoutReversion].map((group) => group.map(figuresOf));
  const band = (side: number): Points =>
    central.map((value, point) => {
      if (value === null) return null;
      const [drift, vol, change] = groups.map((group) =>
        Math.max(0, ...group.map((figures) => side * ((figures[point] ?? NaN) - value))),
      );
      const horizon = typeof horizons === 'number' ? horizons : horizons[point];
      const end = value + side * Math.hypot(drift, vol, change * Math.sqrt(horizon / (years + horizon)));
      return Number.isFinite(end) ? end : null;
    });
  return [band(-1), band(1)];
}
