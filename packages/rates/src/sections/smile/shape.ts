import { levelQuantile, Neighbourhood, logVarianceError } from '@driftline/kernel';
import type { Estimate } from '../../record/estimate.ts';
import type { Pilot } from '../curve/pilot.ts';

type Shape = NonNullable<Estimate['smile']>['shape'];

/** The curve's ends are where this share of the moves start further out. */
const TAIL = 0.025;

/**
 * The shape of a vol curve that is known not to be flat. Curvature alone makes no smile: both ends must exceed the
 * lowest point by a standard error. If they also lie below the highest, the clearer of the two turns decides.
 */
export function shapeOf({ nodes, smoothing, variances, dispersion }: Pilot): Shape {
  const { levels, sums, spacing } = nodes;
  const [from, to] = [TAIL, 1 - TAIL].map((share) => levelQuantile(nodes, share));
  const inside = [...levels.keys()].filter(
    (node) => sums[0][node] > 0 && levels[node] > from - spacing / 2 && levels[node] < to + spacing / 2,
  );
  const ends = [inside[0], inside[inside.length - 1]];
  const errorOf = logVarianceError(new Neighbourhood(nodes, smoothing), dispersion);
  const errorAt = (node: number): number => errorOf(levels[node]);
  /** In standard errors, the lesser of the ends' distances from a turning point. */
  const depthOf = (turn: number): number =>
    Math.min(
      ...ends.map(
        (end) =>
          Math.abs(Math.log(variances[end] / variances[turn])) / Math.hypot(errorAt(end), errorAt(turn)),
      ),
    );
  const smile = depthOf(inside.reduce((low, node) => (variances[node] < variances[low] ? node : low)));
  const frown = depthOf(inside.reduce((high, node) => (variances[node] > variances[high] ? node : high)));
  if (Math.max(smile, frown) > 1) return smile > frown ? 'smile' : 'frown';
  return variances[ends[1]] > variances[ends[0]] ? 'rising' : 'falling';
}
