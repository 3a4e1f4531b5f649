import type { Effects } from './effects.ts';
import type { Design } from './design.ts';
import { copyHistogram } from './histogram.ts';
import { type LongHorizon, newLongHorizon } from './long-horizon.ts';
import { newNextMove, type NextMove } from './next-move.ts';
import type { Pending } from './pending.ts';
import { newRealisedVol, type RealisedVol } from './realised-vol.ts';
import type { Regression } from './regression.ts';
import type { RunningMeans } from './running-means.ts';
import type { Schedule } from './schedule.ts';
import { newSignalShare, type SignalShare } from './signal-share.ts';
import { newWarmUp, type WarmUp } from './warm-up.ts';

/** How the latest move compares with the one-step forecast for its step. */
export interface Surprise {
  move: number;
  /** The move less its forecast mean, in forecast scales. A scale is about 0.9 standard deviations of a Gaussian move. */
  residual: number;
  /** The forecast chance of a move at least this far out on the same side: in (0, 0.5]. */
  tailProbability: number;
  /** The move's absolute size as on an ordinary day, with the calendar's effect divided out. Never quite zero. */
  size: number;
}

export interface Latest {
  time: number;
  rate: number;
  events: readonly string[];
  schedule: Schedule;
}

/** All that a `VolFilter` has learnt, as plain data. */
export interface State {
  latest: Latest | null;
  surprise: Surprise | null;
  /** The kinds of event seen, in order of first appearance. */
  kinds: readonly string[];
  /** The moves of the warm-up. */
  held: WarmUp;
  /** Null during the warm-up. */
  means: RunningMeans | null;
  nextMove: NextMove;
  vol: RealisedVol;
  longHorizons: LongHorizon[];
  /** Stays empty unless intraday. */
  quotes: SignalShare;
}

export function newState({ longHorizons }: Design): State {
  return {
    latest: null,
    surprise: null,
    kinds: [],
    held: newWarmUp(),
    means: null,
    nextMove: newNextMove(),
    vol: newRealisedVol(),
    longHorizons: longHorizons.map(newLongHorizon),
    quotes: newSignalShare(),
  };
}

/** A state that shares nothing that changes. Each estimate takes one, so it is spelt out: `copyOf` is far slower. */
export function copyState(state: State): State {
  const { latest, held, means, nextMove, vol, quotes } = state;
  return {
    latest: latest && {
      time: latest.time,
      rate: latest.rate,
      events: latest.events,
      schedule: copySchedule(latest.schedule),
    },
    surprise: state.surprise,
    kinds: state.kinds,
    held: { count: held.count, sizes: held.sizes.slice() },
    means: means && copyMeans(means),
    nextMove: {
      mean: copyRegression(nextMove.mean),
      meanEffects: copyEffects(nextMove.meanEffects),
      scale: copyRegression(nextMove.scale),
      scaleEffects: copyEffects(nextMove.scaleEffects),
      skew: copyRegression(nextMove.skew),
      residuals: copyHistogram(nextMove.residuals),
    },
    vol: {
      regression: copyRegression(vol.regression),
      errors: copyHistogram(vol.errors),
      tail: vol.tail,
      pending: vol.pending.map(copyPending),
    },
    longHorizons: state.longHorizons.map(({ steps, mean, residuals, pending }) => ({
      steps,
      mean: copyRegression(mean),
      residuals: copyHistogram(residuals),
      pending: pending.map(copyPending),
    })),
    quotes: {
      tapered: quotes.tapered,
      squares: quotes.squares,
      products: quotes.products,
      squaredProducts: quotes.squaredProducts,
    },
  };
}

function copySchedule({ firstTime, lastTime, days, weekdays, halfHours }: Schedule): Schedule {
  return { firstTime, lastTime, days, weekdays: weekdays.slice(), halfHours: halfHours.slice() };
}

function copyMeans(means: RunningMeans): RunningMeans {
  return {
    count: means.count,
    sizes: means.sizes.slice(),
    squares: means.squares.slice(),
    trends: means.trends.slice(),
    trendSize: means.trendSize,
    lags: means.lags.slice(),
    logLevel: means.logLevel,
    usualLevel: means.usualLevel,
    activity: means.activity,
    tick: means.tick,
    largest: means.largest,
  };
}

function copyRegression({ coefficients, covariance }: Regression): Regression {
  return { coefficients: coefficients.slice(), covariance: covariance.slice() };
}

function copyEffects({ values, variances }: Effects): Effects {
  return { values: values.slice(), variances: variances.slice() };
}

function copyPending<Made>({ made, steps, total, exposure }: Pending<Made>): Pending<Made> {
  return { made, steps, total, exposure };
}
