import type { Scenarios } from './scenarios.ts';
import type { ShortRate } from './short-rate.ts';

type Points = (number | null)[];

/** Enough for the end of a band, at a small share of the cost. */
export const BAND_RESOLUTION = 120;

/**
 * Bands around figures of the central dynamics. On each side, the furthest that any other drift takes a figure and
 * the furthest that any other vol does are added in quadrature. Null where a scenario gives no figure.
 */
export function bandsOf(
  { otherDrifts, otherVols }: Scenarios,
  central: Points,
  figuresOf: (dynamics: ShortRate) => Points,
): [low: Points, high: Points] {
  const groups = [otherDrifts, otherVols].map((group) => group.map(figuresOf));
  const band = (side: number): Points =>
    central.map((value, point) => {
      if (value === null) return null;
      const furthest = groups.map((group) =>
        Math.max(0, ...group.map((figures) => side * ((figures[point] ?? NaN) - value))),
      );
      const end = value + side * Math.hypot(...furthest);
      return Number.isFinite(end) ? end : null;
    });
  return [band(-1), band(1)];
}
