import { type Binned, type Fitted, Neighbourhood, type Weighting } from '@driftline/kernel';
import { normalInterval, rowWeight, Z95 } from '@driftline/numerics';
import type { Figure } from '@driftline/schema';

/** Null at a level that the data say nothing about. */
export type PointCurve = (level: number) => Fitted | null;

/** Per year, at each of a reading's `points`, with pointwise 95% bands. Null where under five moves lie nearby. */
export type Curve = (Figure | null)[];

/** What a textbook method reads from. The first channel holds the one-step moves. */
export interface BinnedMoves extends Binned {
  weighting: Weighting;
  stepsPerYear: number;
}

/** What a method makes of the drift: the curve at any level, its figures at the points, and the line behind it. */
export interface DriftFit<Fit> {
  curve: PointCurve;
  drift: Curve;
  fit: Fit;
}

/** Fewer moves near a level than this cannot show their own scatter. One right on the level counts as 1. */
const LEAST_ROWS = 5;

/** Whether enough moves lie near the centre for a mean and its error. */
export function isSupported({ rows, nodes }: Neighbourhood): boolean {
  return rows / rowWeight(nodes) > LEAST_ROWS * (1 - 1e-9);
}

/** A curve at those of the points that have enough moves nearby. */
export function whereSupported(
  curve: PointCurve,
  { channels, smoothing, points }: BinnedMoves,
): (Fitted | null)[] {
  const near = new Neighbourhood(channels[0], smoothing);
  return points.map((level) => (isSupported(near.centreOn(level)) ? curve(level) : null));
}

export function asDrift(drift: Fitted | null): Figure | null {
  if (!drift || !Number.isFinite(drift.value + drift.se)) return null;
  const { value, low, high } = normalInterval(drift.value, drift.se);
  return { value, low, high };
}

/** The root of a variance and of its interval. Null if the variance is negative. */
export function asVol(variance: Fitted | null): Figure | null {
  if (!variance || !(variance.value >= 0 && variance.value + variance.se < Infinity)) return null;
  const [low, value, high] = [-Z95, 0, Z95].map((z) =>
    Math.sqrt(Math.max(variance.value + z * variance.se, 0)),
  );
  return { value, low, high };
}
