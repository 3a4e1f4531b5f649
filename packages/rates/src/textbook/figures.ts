import { Z95 } from '@driftline/core';
import type { Nodes, Smoothing } from '@driftline/kernel';
import type { Figure } from '@driftline/schema';
import { driftFigure } from '../sections/curve/fit.ts';
import { LocalMean, type Point, type PointCurve } from './local-mean.ts';

/** The same curve, but null at levels with too few moves nearby. */
export function whereSupported(curve: PointCurve, nodes: Nodes, smoothing: Smoothing): PointCurve {
  const local = new LocalMean(nodes, { ...smoothing, weighting: 'local-constant' });
  return (level) => (local.centreOn(level) && local.isSupported ? curve(level) : null);
}

export function asDrift(point: Point | null): Figure | null {
  return point && Number.isFinite(point.value + point.se) ? driftFigure(point.value, point.se) : null;
}

/** The root of a variance and of its interval. Null if the variance is negative. */
export function asVol(variance: Point | null): Figure | null {
  if (!variance || !(variance.value >= 0 && variance.value + variance.se < Infinity)) return null;
  const [low, value, high] = [-Z95, 0, Z95].map((z) =>
    Math.sqrt(Math.max(variance.value + z * variance.se, 0)),
  );
  return { value, low, high };
}
