import { doubles } from '../../plain-data.ts';

/** Exponentially weighted means of past moves at several half-lives: all that the regressions know of the past. */
export interface RunningMeans {
  count: number;
  /** Of the absolute move, with its calendar factor divided out. */
  sizes: number[];
  /** Of its square. */
  squares: number[];
  /** Of the signed move. */
  trends: number[];
  /** Of the absolute middle trend, scaled so that independent moves make it equal the slowest size. */
  trendSize: number;
  /** The latest move, and the one before. */
  lags: number[];
  /** Of the log of the rate's distance from zero. */
  logLevel: number;
  /** Of that distance itself, over a few policy cycles. */
  usualLevel: number;
  /** The share of steps on which the rate moved. */
  activity: number;
  /** The smallest recent move that was not zero. */
  tick: number;
  /** The largest absolute move, fading at the longest half-life. */
  largest: number;
}

/** The regressors of the next move. None has a unit, except `size`, `floor` and `moves`. */
export interface Regressors {
  /** The mean absolute move at the middle half-life, plus `floor`. Scales are forecast as multiples of it. */
  size: number;
  /** What is added to a size before its log is taken, so that a run of unchanged quotes leaves it finite. */
  floor: number;
  scale: number[];
  /** For the mean: the lags, then the trends. */
  moves: number[];
  skew: number[];
}

const gainOf = (halfLife: number): number => 1 - 2 ** (-1 / halfLife);
const SIZE_GAINS = [2, 8, 32, 128, 512].map(gainOf);
const SQUARE_GAINS = [4, 16].map(gainOf);
const TREND_GAINS = [3, 16, 64].map(gainOf);
const SLOWEST_GAIN = gainOf(512);
const USUAL_LEVEL_GAIN = gainOf(2520);
/** One over each trend's standard deviation, in moves, when moves are independent. */
const TREND_NORMS = TREND_GAINS.map((gain) => Math.sqrt((2 - gain) / gain));
/** The mean absolute move over the root mean square, for Student's t with 5 degrees of freedom, roughly. */
const SIZE_PER_RMS = 0.75;
/** The floor, as shares of the tick and of the slowest size. The second serves rates that are not rounded. */
const FLOOR = { tick: 0.25, size: 0.01 };
/** In sizes. Independent moves hardly ever make a trend this strong. */
const LARGEST_TREND = 6;
/** How fast the tick grows with each move until a smaller one resets it, in case quotes have become coarser. */
const TICK_GROWTH = 1.002;

/** Means that start from `count` moves whose mean absolute size was `size`. */
export function newRunningMeans(
  start: Pick<RunningMeans, 'count' | 'activity' | 'tick' | 'largest'> & { size: number; rate: number },
): RunningMeans {
  const { count, activity, tick, largest, size, rate } = start;
  return {
    count,
    sizes: doubles(SIZE_GAINS.map(() => size)),
    squares: doubles(SQUARE_GAINS.map(() => (size / SIZE_PER_RMS) ** 2)),
    trends: doubles(TREND_GAINS.map(() => 0)),
    trendSize: size,
    lags: doubles([0, 0]),
    logLevel: logLevelOf(rate, size + tick),
    usualLevel: Math.abs(rate),
    activity,
    tick,
    largest,
  };
}

/** Within some ten moves of zero the level says nothing more, and its log must stay finite. */
function logLevelOf(rate: number, size: number): number {
  return Math.log(Math.abs(rate) + 10 * size);
}

/** Moves each mean towards `value` by its gain, or by `leastGain` if that is more. */
function smooth(means: number[], gains: number[], leastGain: number, value: number): void {
  for (let index = 0; index < means.length; index++)
    means[index] += Math.max(gains[index], leastGain) * (value - means[index]);
}

/** A trend in sizes, bounded as the ratios of sizes are by the floor: the scale is the exponential of these. */
function bounded(trend: number): number {
  return LARGEST_TREND * Math.tanh(trend / LARGEST_TREND);
}

/** Less its mean under independent moves, so that the intercept keeps its meaning. */
function strengthOf(trend: number): number {
  return Math.log1p(Math.abs(trend)) - 0.6;
}

/** Adds a `move` to `rate`, winsorised from `whole`, on a step whose calendar multiplies the scale by `factor`. */
export function addMove(
  means: RunningMeans,
  { move, whole, factor, rate }: Record<'move' | 'whole' | 'factor' | 'rate', number>,
): void {
  const { sizes, squares, trends, lags } = means;
  const size = Math.abs(move) / factor;
  // A mean is the plain average until it has seen about a half-life of moves.
  const even = 1 / ++means.count;
  smooth(sizes, SIZE_GAINS, even, size);
  smooth(squares, SQUARE_GAINS, even, size * size);
  smooth(trends, TREND_GAINS, 0, move);
  lags[1] = lags[0];
  lags[0] = move;
  if (move !== 0) means.tick = Math.min(TICK_GROWTH * means.tick, Math.abs(move));
  means.largest = Math.max((1 - SLOWEST_GAIN) * means.largest, Math.abs(whole));
  const slow = Math.max(SLOWEST_GAIN, even);
  means.logLevel += slow * (logLevelOf(rate, sizes[4] + means.tick) - means.logLevel);
  means.usualLevel += Math.max(USUAL_LEVEL_GAIN, even) * (Math.abs(rate) - means.usualLevel);
  means.trendSize += slow * (Math.abs(trends[1] * TREND_NORMS[1]) - means.trendSize);
  means.activity += slow * (Number(move !== 0) - means.activity);
}

export function regressorsOf(means: RunningMeans, rate: number): Regressors {
  const { sizes, squares, trends, lags, tick } = means;
  const floor = FLOOR.tick * tick + FLOOR.size * sizes[4];
  const size = sizes[2] + floor;
  const level = Math.tanh(logLevelOf(rate, sizes[4] + tick) - means.logLevel);
  const fast = trends[0] * TREND_NORMS[0];
  const medium = trends[1] * TREND_NORMS[1];
  const direction = bounded(medium / size);
  return {
    size,
    floor,
    scale: [
      1,
      Math.log((sizes[0] + floor) / size),
      Math.log((sizes[1] + floor) / size),
      Math.log((sizes[3] + floor) / size),
      Math.log((sizes[4] + floor) / size),
      Math.log((SIZE_PER_RMS * Math.sqrt(squares[0]) + floor) / size),
      Math.log((SIZE_PER_RMS * Math.sqrt(squares[1]) + floor) / size),
      strengthOf(bounded(fast / size)),
      strengthOf(direction),
      direction,
      level,
    ],
    moves: [lags[0], lags[1], fast, medium, trends[2] * TREND_NORMS[2]],
    skew: [Math.tanh(lags[0] / size), Math.tanh(fast / size), Math.tanh(medium / size), level],
  };
}

/** A rate that changes on under 5% of its steps is set by decision, and its past says little about the next. */
export function isActive({ activity }: RunningMeans): boolean {
  return activity >= 0.05;
}

/** The root mean square move that the slowest size implies. */
export function longRunRms({ sizes }: RunningMeans): number {
  return sizes[4] / SIZE_PER_RMS;
}

/** How much of a move lasts some weeks: the root of a variance ratio, at most 1. It is small if spikes fade. */
export function persistenceOf(means: RunningMeans): number {
  return Math.min(means.trendSize / slowestSize(means), 1);
}

/** The mean absolute move at the longest half-life, kept above zero however long the rate stands still. */
export function slowestSize({ sizes, tick }: RunningMeans): number {
  return Math.max(sizes[4], FLOOR.size * tick);
}
