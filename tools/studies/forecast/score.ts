import type { Series } from '../series.ts';
import { mean } from '../summary.ts';
import { constantVol, type Forecaster } from './forecasters.ts';

const STEPS_PER_YEAR = 252;
const WINDOW = 5 * STEPS_PER_YEAR;
/** A calendar year with fewer forecasts is not scored. */
const FEWEST_DAYS = 200;

/** The log density of a one-day move under a normal of mean zero, less its constant. */
function logDensity(move: number, vol: number): number {
  return -Math.log(vol) - (STEPS_PER_YEAR * (move / vol) ** 2) / 2;
}

/**
 * By calendar year, the mean one-step log-likelihood of a forecaster less that of constant vol. Both are refitted on
 * the last `WINDOW` observations every `refit` days. Where the forecaster gives nothing it scores as constant vol.
 */
export function yearlyGains({ times, rates }: Series, forecaster: Forecaster, refit: number): number[] {
  const byYear = new Map<number, number[]>();
  for (let known = WINDOW; known < rates.length; known += refit) {
    const history = rates.slice(known - WINDOW, known);
    const constant = constantVol(history);
    if (!constant) continue;
    const curve = forecaster(history);
    for (let day = known; day < Math.min(known + refit, rates.length); day++) {
      const move = rates[day] - rates[day - 1];
      const year = new Date(times[day]).getUTCFullYear();
      const gain = logDensity(move, curve(rates[day - 1]) ?? constant) - logDensity(move, constant);
      byYear.set(year, [...(byYear.get(year) ?? []), gain]);
    }
  }
  return [...byYear.values()].filter((gains) => gains.length >= FEWEST_DAYS).map(mean);
}
