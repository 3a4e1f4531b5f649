import { DAY, HOUR, seededRandom } from '@driftline/core';
import type { Tick } from '@driftline/schema';
import { MONDAY, weekday } from './feed.ts';

/** An intraday market in percent, around 5, whose true vol while open is 1 (100 bp) a year. */
export interface Market {
  /** Trading days. */
  days: number;
  /** Milliseconds between quotes: exactly, or on average if `irregular`. */
  spacing: number;
  irregular?: boolean;
  /** Each quote is the grid point below or above the true rate, at random. Without it, quotes are exact. */
  grid?: number;
  /** Always the nearer grid point: rounding without bounce. */
  nearest?: boolean;
  beta?: number;
  /** The share of prints that are wrong by 5 to 50 bp. */
  wrongShare?: number;
  /** Open on weekdays from 08:00 to 16:00, with moves of this yearly vol between sessions. Default: always open. */
  overnightVol?: number;
  /** A lasting move of this size, halfway through. */
  jump?: number;
}

/** Milliseconds that the market is open in a year. */
export function openYear({ overnightVol }: Market): number {
  return overnightVol === undefined ? 365 * DAY : 252 * 8 * HOUR;
}

export function* quoteFeed(market: Market, seed: number): Generator<Tick> {
  const { days, spacing, irregular, grid, nearest, beta = 0, wrongShare = 0, overnightVol } = market;
  const { normal, uniform } = seededRandom(seed);
  const year = openYear(market);
  const session = overnightVol === undefined ? DAY : 8 * HOUR;
  const wait = (): number => (irregular ? Math.ceil(-spacing * Math.log(1 - uniform())) : spacing);
  let { jump = 0 } = market;
  let truth = 5;
  for (let day = 0; day < days; day++) {
    const opens = overnightVol === undefined ? MONDAY + day * DAY : weekday(day) + 8 * HOUR;
    for (let elapsed = 0; elapsed < session;) {
      if (day + elapsed / session >= days / 2 && jump) [truth, jump] = [truth + jump, 0];
      let rate = grid ? grid * Math.floor(truth / grid + (nearest ? 0.5 : Math.round(uniform()))) : truth;
      if (wrongShare && uniform() < wrongShare)
        rate += (uniform() < 0.5 ? -1 : 1) * (0.05 + 0.45 * uniform());
      yield { symbol: 'RATE', time: opens + elapsed, rate };
      const pause = Math.min(wait(), session - elapsed);
      truth += (beta * (5 - truth) * pause) / year + Math.sqrt(pause / year) * normal();
      elapsed += pause;
    }
    truth += ((overnightVol ?? 0) * normal()) / Math.sqrt(252);
  }
}

/** Passes ticks on, and keeps in `lasts` the last rate of each period of `length` milliseconds, unfiltered. */
export function* sampling(ticks: Iterable<Tick>, length: number, lasts: number[]): Generator<Tick> {
  let period = NaN;
  for (const tick of ticks) {
    const own = Math.floor(tick.time / length);
    lasts[own === period ? lasts.length - 1 : lasts.length] = tick.rate;
    period = own;
    yield tick;
  }
}
