import { constantVol, type Forecaster } from './forecasters.ts';
import type { Series } from './series.ts';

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
export function yearlyGains({ years, rates }: Series, forecaster: Forecaster, refit: number): number[] {
  const byYear = new Map<number, { days: number; gain: number }>();
  for (let known = WINDOW; known < rates.length; known += refit) {
    const history = rates.slice(known - WINDOW, known);
    const constant = constantVol(history);
    if (!constant) continue;
    const curve = forecaster(history);
    for (let day = known; day < Math.min(known + refit, rates.length); day++) {
      const move = rates[day] - rates[day - 1];
      const { days, gain } = byYear.get(years[day]) ?? { days: 0, gain: 0 };
      const today = logDensity(move, curve(rates[day - 1]) ?? constant) - logDensity(move, constant);
      byYear.set(years[day], { days: days + 1, gain: gain + today });
    }
  }
  return [...byYear.values()].filter(({ days }) => days >= FEWEST_DAYS).map(({ days, gain }) => gain / days);
}
