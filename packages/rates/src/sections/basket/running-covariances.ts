import { fillIn, type Regression } from './imputation.ts';
import { blend, newTriangle, type Triangle } from './triangle.ts';

/** An exponentially weighted mean of the products of moves. */
export interface RunningMean {
  /** The sum of its weights, of which the latest is 1. */
  weight: number;
  mean: Triangle;
}

/** The members' covariance at several speeds. */
export interface RunningCovariances {
  /** Of the moves as they are, one for each of `FAST_HALF_LIVES`. */
  fast: RunningMean[];
  /** A variance that follows all the members' at once. The slower means are of products divided by it. */
  scale: number;
  medium: RunningMean;
  /** The slowest, split by the weekday on which a move starts, unless steps are not days. */
  slow: Record<number, RunningMean>;
}

/** Half-lives, in moves. docs/evidence/baskets.md says how they were chosen. */
const FAST_HALF_LIVES = [4, 16];
const MEDIUM_HALF_LIFE = 40;
const SLOW_HALF_LIFE = 250;
/** The moves for which the other days stand in, when a weekday is first seen. */
const NEW_WEEKDAY = 4;
/** A new member's row comes from a short sample, so the past counts for no more moves than this when one joins. */
const MOST_WEIGHT_AT_JOIN = 100;

export function newCovariances(size: number): RunningCovariances {
  const empty = (): RunningMean => ({ weight: 0, mean: newTriangle(size) });
  return { fast: FAST_HALF_LIVES.map(empty), scale: 1, medium: empty(), slow: {} };
}

/** Adds a move's products. `stretch` multiplies half-lives. */
export function addProducts(
  { fast, scale, medium, slow }: RunningCovariances,
  products: Triangle,
  { weekday, stretch }: { weekday: number; stretch: number },
): void {
  const age = (running: RunningMean, halfLife: number): void => {
    running.weight *= 2 ** (-1 / (halfLife * stretch));
  };
  const add = (running: RunningMean, divisor: number): void => {
    const gain = 1 / ++running.weight;
    blend(running.mean, 1 - gain, products, gain / divisor);
  };
  slow[weekday] ??= { weight: NEW_WEEKDAY, mean: medium.mean.slice() };
  fast.forEach((running, at) => age(running, FAST_HALF_LIVES[at]));
  age(medium, MEDIUM_HALF_LIFE);
  for (const running of Object.values(slow)) age(running, SLOW_HALF_LIFE);
  for (const running of fast) add(running, 1);
  add(medium, scale);
  add(slow[weekday], scale);
}

/** Gives new members their rows, from a regression over `count` moves. */
export function addMembers(covariances: RunningCovariances, regression: Regression, count: number): void {
  const { fast, scale, medium, slow } = covariances;
  const slowest = Object.values(slow);
  for (const { mean } of fast) fillIn(mean, regression);
  for (const { mean } of [medium, ...slowest]) fillIn(mean, regression, scale);
  if (regression.given.length === 0) {
    for (const running of [...fast, medium]) running.weight = count;
    covariances.slow = {};
  }
  for (const running of [...fast, medium]) running.weight = Math.min(running.weight, MOST_WEIGHT_AT_JOIN);
  for (const running of slowest)
    running.weight = Math.min(running.weight, MOST_WEIGHT_AT_JOIN / slowest.length);
}

/** The slowest mean over all weekdays, at today's scale. */
export function slowCovariance({ scale, medium, slow }: RunningCovariances): RunningMean {
  const pooled = { weight: 0, mean: medium.mean.slice() };
  const parts = Object.values(slow);
  for (const { weight, mean } of parts.length > 0 ? parts : [medium]) {
    pooled.weight += weight;
    blend(pooled.mean, 1 - weight / pooled.weight, mean, (scale * weight) / pooled.weight);
  }
  return pooled;
}

/** The covariance that the members usually have, at today's scale: the medium and slow means in equal parts. */
export function usualCovariance(covariances: RunningCovariances): RunningMean {
  const usual = slowCovariance(covariances);
  blend(usual.mean, 0.5, covariances.medium.mean, 0.5 * covariances.scale);
  return usual;
}
