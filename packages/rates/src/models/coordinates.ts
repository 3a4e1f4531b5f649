import { type Vector, zeros } from '@driftline/numerics';
import { decayedTime } from './decayed-time.ts';
import type { Coordinate, Local, Params, ShortRateModel } from './model.ts';
import type { MoveSummary } from './move-summary.ts';

/** Turns the solver's θ into parameters. θ = 0 is the start, and a change of 1 in any element is a large one. */
export type Coordinates = (theta: Vector) => Params;

export function logScaleOf(model: ShortRateModel): string[] {
  return model.logScale ?? ['sigma'];
}

/** The parameters themselves, as multiples of their starting values. */
export function plainCoordinates(model: ShortRateModel, start: Params): Coordinates {
  const logs = logScaleOf(model);
  const entries = Object.entries(start);
  return (theta) =>
    Object.fromEntries(
      entries.map(([name, value], index) => [
        name,
        logs.includes(name)
          ? Math.abs(value) * Math.exp(theta[index])
          : value + theta[index] * (Math.abs(value) || 1),
      ]),
    );
}

/**
 * The model's behaviour at the mean level, around its least-squares values. These coordinates are free of units and
 * nearly uncorrelated, and the drift is linear in them: in (α, β) a search runs off to infinity when β nears zero.
 */
export function localCoordinates(
  model: ShortRateModel,
  matching: NonNullable<ShortRateModel['matching']>,
  summary: MoveSummary,
  exact: boolean,
): Coordinates {
  const { level, spread, step, slope } = summary;
  const inStep = exact && slope > -1;
  const speed = (inStep ? -Math.log1p(slope) : -slope) / step;
  const drift = summary.meanMove / decayedTime(inStep ? speed : 0, step);
  const variance = summary.residual / decayedTime(inStep ? 2 * speed : 0, step);
  // A drift that moves the rate by one standard deviation a step.
  const large = Math.sqrt(variance / step);
  const [driftAt, speedAt, curvatureAt, volAt, slopeAt] = (
    ['drift', 'speed', 'curvature', 'vol', 'logVolSlope'] as Coordinate[]
  ).map((name) => matching.free.indexOf(name));
  const localAt = (theta: Vector, vol: number): Local => ({
    level,
    drift: drift + large * element(theta, driftAt),
    // Models divide by the speed, and a tiny one serves as well as zero.
    speed: speed + (large / spread) * element(theta, speedAt) || 1e-30,
    curvature: (large / spread ** 2) * element(theta, curvatureAt),
    vol: vol * Math.exp(element(theta, volAt)),
    logVolSlope: summary.logVolSlope + element(theta, slopeAt) / spread,
  });

  // Where vol is curved in the level, its value at the mean is not its root mean square.
  const rough = matching.params(localAt(zeros(matching.free.length), Math.sqrt(variance)));
  const vol = variance / Math.sqrt(meanVariance(model, rough, summary));
  return (theta) => matching.params(localAt(theta, vol));
}

/** The same, less the elements of θ that would set the `held` parameters. */
export function holding(model: ShortRateModel, coordinates: Coordinates, held: Params): Coordinates {
  const names = Object.keys(model.defaults);
  const free = names.filter((name) => !(name in held));
  const places = names.map((name) => free.indexOf(name));
  return (theta) => Object.assign(coordinates(places.map((place) => element(theta, place))), held);
}

function element(theta: Vector, index: number): number {
  return index < 0 ? 0 : theta[index];
}

/** The model's σ², averaged over the sample's levels. */
export function meanVariance(model: ShortRateModel, params: Params, { points, weight }: MoveSummary): number {
  let total = 0;
  for (let index = 0; index < points.levels.length; index++) {
    total += points.sums[0][index] * model.variance(points.levels[index], params);
  }
  return total / weight;
}
