import { seededRandom } from '@driftline/core';
import { dot } from '@driftline/numerics';
import { interpolate } from '../pricing/short-rate.ts';
import { type ChangeQuantiles, scoresOf } from './change-quantiles.ts';

/** The change at each normal score. */
type Quantile = (score: number) => number;

/** Beyond any normal draw. */
const FAR_SCORE = 10;
/** Each stands for as much probability. */
const EVEN_SCORES = scoresOf(Array.from({ length: 50 }, (_, index) => (index + 0.5) / 50));

/** Linear in the normal score between the quantiles given, and on from the outermost two. */
function quantileOf({ probabilities, moves }: ChangeQuantiles): Quantile {
  const scores = scoresOf(probabilities);
  const last = scores.length - 1;
  const along = (end: number, inner: number, score: number): number =>
    moves[end] + ((score - scores[end]) * (moves[end] - moves[inner])) / (scores[end] - scores[inner]);
  return interpolate(
    [-FAR_SCORE, ...scores, FAR_SCORE],
    [along(0, 1, -FAR_SCORE), ...moves, along(last, last - 1, FAR_SCORE)],
  ) as Quantile;
}

/** The quantile function at each step from 1: linear in the root of time between the horizons, which ascend. */
function quantilesByStep(horizons: ChangeQuantiles[], steps: number): Quantile[] {
  const roots = [0, ...horizons.map((horizon) => Math.sqrt(horizon.steps))];
  const known: Quantile[] = [() => 0, ...horizons.map(quantileOf)];
  return Array.from({ length: steps }, (_, index) => {
    const root = Math.sqrt(index + 1);
    const place = roots.findIndex((each) => each >= root);
    const share = (root - roots[place - 1]) / (roots[place] - roots[place - 1]);
    const [near, far] = [known[place - 1], known[place]];
    return (score) => (1 - share) * near(score) + share * far(score);
  });
}

/** What a small step in the score is multiplied by, squared and averaged over the scores. */
function meanSquaredSlope(quantile: Quantile): number {
  const slopes = EVEN_SCORES.map((score) => (quantile(score + 0.1) - quantile(score - 0.1)) / 0.2);
  return dot(slopes, slopes) / slopes.length;
}

/**
 * Paths whose change has the given quantiles at every horizon: a Markov-functional model. One standard normal score
 * drives each step through that step's quantile function. The score is a random walk plus a trend drawn once for each
 * path, which carries the spread that the walk's own steps do not explain, so that single moves keep
 * their `moveSize`, a root mean square.
 */
export function forecastPaths(
  horizons: ChangeQuantiles[],
  {
    start,
    steps,
    seed,
    moveSize,
    lowerBound,
  }: Record<'start' | 'steps' | 'seed' | 'moveSize' | 'lowerBound', number>,
): (path: Float64Array) => void {
  const quantiles = quantilesByStep(horizons, steps);
  const walkShares = quantiles.map((quantile, index) => {
    const [ofMoves, whole] = [(index + 1) * moveSize ** 2, meanSquaredSlope(quantile)];
    return whole > ofMoves ? ofMoves / whole : 1;
  });
  const ofWalk = walkShares.map((share, index) => Math.sqrt(share / (index + 1)));
  const ofTrend = walkShares.map((share) => Math.sqrt(1 - share));
  const { normal } = seededRandom(seed);
  return (path) => {
    const trend = normal();
    path[0] = start;
    for (let index = 0, walk = 0; index < steps; index++) {
      walk += normal();
      const change = quantiles[index](ofWalk[index] * walk + ofTrend[index] * trend);
      path[index + 1] = Math.max(start + change, lowerBound);
    }
  };
}
