import { seededRandom } from '@driftline/core';

/** Log vol is an AR(1) with this daily persistence (a half-life of 34 days) and this standard deviation. */
const [PERSISTENCE, SPREAD] = [0.98, 0.4];

/**
 * Daily Vasicek rates around 5 whose vol clusters in time, independently of the level. Its long-run root mean
 * square is 1; `realisedVol` is that of this path's own days.
 */
export function clusteredPath(
  length: number,
  beta: number,
  seed: number,
): { rates: Float64Array; realisedVol: number } {
  const { normal } = seededRandom(seed);
  const rates = new Float64Array(length).fill(5);
  let logVol = SPREAD * normal();
  let variance = 0;
  for (let day = 1; day < length; day++) {
    const vol = Math.exp(logVol - SPREAD ** 2);
    rates[day] = 5 + (rates[day - 1] - 5) * Math.exp(-beta / 252) + (vol * normal()) / Math.sqrt(252);
    variance += vol ** 2 / (length - 1);
    logVol = PERSISTENCE * logVol + SPREAD * Math.sqrt(1 - PERSISTENCE ** 2) * normal();
  }
  return { rates, realisedVol: Math.sqrt(variance) };
}

/** Daily rates that revert to 5 with β = 1, whose variance is a GARCH(1, 1) with weights 0.08 and 0.9 and a mean of 1. */
export function garchPath(length: number, seed: number): Float64Array {
  const { normal } = seededRandom(seed);
  const rates = new Float64Array(length).fill(5);
  let variance = 1;
  for (let day = 1; day < length; day++) {
    const shock = Math.sqrt(variance) * normal();
    rates[day] = rates[day - 1] + (5 - rates[day - 1]) / 252 + shock / Math.sqrt(252);
    variance = 0.02 + 0.08 * shock ** 2 + 0.9 * variance;
  }
  return rates;
}
