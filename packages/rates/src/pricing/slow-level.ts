import { isFailure } from '@driftline/core';
import type { Figure } from '@driftline/schema';
import { decayedTime } from '../models/decayed-time.ts';
import type { Estimate } from '../record/estimate.ts';
import type { Context } from '../section.ts';
import { reversionOf } from '../sections/drift/reversion.ts';

/** The rate without its fast part, which has faded long before a bond matures. */
export interface SlowLevel {
  /** Where it stands now. */
  rate: number;
  vol: Figure;
  /** The drift β(α − r) that gives it the window's mean and, as far as reversion shows, its variance. */
  alpha: number;
  beta: number;
  /** The factor on its vol that gives the variance of the whole rate, `horizon` years on. */
  withFast: (horizon: number) => number;
}

/** The reversion assumed where none shows: a half-life of 7 years, as least squares finds in 60 years of US rates. */
const USUAL_SPEED = 0.1;
/** A spike is under a tenth of itself after this many half-lives. */
const FADES = 3.5;
/** A median of more observations would be too slow to follow a policy step. */
const MOST_FADING = 10;

/** `vol` is that of the whole rate, with its closures. */
export function slowLevelOf(context: Context, level: NonNullable<Estimate['level']>, vol: Figure): SlowLevel {
  const { estimate, recent, stepsPerYear } = context;
  const fast = estimate.drift?.fast;
  const reversion = context.shared(reversionOf);
  const whole = { rate: level.last, vol, alpha: level.mean, withFast: (): number => 1 };
  // Under a linear drift the long-run variance is E σ²/2β, whatever the shape of σ. But a random walk has a variance
  // in any window, so β counts only up to three times the low end of its interval.
  const shown = Math.max(3 * (estimate.drift?.beta?.low ?? 0), USUAL_SPEED);
  const speed = (sigma: number, variance: number): number => Math.min(sigma ** 2 / (2 * variance), shown);
  if (isFailure(reversion) ? reversion.reason === 'only-noise' : reversion.levelUnseen)
    // The level has yet to move, so nothing says that it moves less than the rate does.
    return { ...whole, rate: level.median, beta: USUAL_SPEED };
  if (!fast?.levelVol || isFailure(reversion) || !(fast.levelVol.value < vol.value))
    return { ...whole, beta: speed(vol.value, (level.sd ?? 0) ** 2) };

  const halfLife = fast.halfLife?.value ?? 0;
  const fading = Math.min(Math.max(Math.ceil(FADES * halfLife * stepsPerYear), 1), MOST_FADING);
  const latest = recent.rate.slice(-2 * fading - 1).sort();
  const sigma = fast.levelVol.value;
  const beta = speed(sigma, reversion.line.levelVariance);
  // A part that keeps φ of itself for a step has a variance of its squared move over 2(1 − φ).
  const fastVariance =
    (vol.value ** 2 - sigma ** 2) / stepsPerYear / (2 - 2 * 2 ** (-1 / (halfLife * stepsPerYear)));
  return {
    rate: latest[latest.length >> 1],
    vol: fast.levelVol,
    alpha: level.mean,
    beta,
    withFast: (horizon) =>
      Math.sqrt(
        1 + (fastVariance * (1 - 4 ** (-horizon / halfLife))) / (sigma ** 2 * decayedTime(2 * beta, horizon)),
      ),
  };
}
