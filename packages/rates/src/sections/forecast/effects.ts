import { type Evidence, PERSISTENCE } from './regression.ts';

/**
 * Coefficients of indicator variables, such as "Friday", numbered from 0. Few are on at once, so their covariance is
 * kept diagonal, and a step costs only the ones that are on. Single precision halves what is stored.
 */
export interface Effects {
  values: number[];
  variances: number[];
}

/** The prior standard deviation of each indicator's effect. Their prior means are 0. */
export type EffectPrior = (indicator: number) => number;

export function newEffects(): Effects {
  return { values: [], variances: [] };
}

/** Makes room for `count` indicators. */
export function extendEffects({ values, variances }: Effects, prior: EffectPrior, count: number): void {
  while (values.length < count) {
    variances.push(Math.fround(prior(values.length) ** 2));
    values.push(0);
  }
}

export function sumAt(values: readonly number[], indicators: readonly number[]): number {
  let sum = 0;
  for (const indicator of indicators) sum += values[indicator];
  return sum;
}

export function learnEffects(
  { values, variances }: Effects,
  indicators: readonly number[],
  { score, information }: Evidence,
): void {
  for (const indicator of indicators) {
    const variance = variances[indicator];
    values[indicator] = Math.fround(values[indicator] + variance * score);
    variances[indicator] = Math.fround(variance * (1 - variance * information));
  }
}

/**
 * One step of the AR(1) that draws every effect back to zero. With `heavyTailed` the prior variance grows by the
 * effect's own square, so that noise is shrunk hard and a large real effect is not.
 */
export function forgetEffects(
  { values, variances }: Effects,
  prior: EffectPrior,
  { heavyTailed = false } = {},
): void {
  for (let indicator = 0; indicator < values.length; indicator++) {
    const variance = prior(indicator) ** 2 + (heavyTailed ? values[indicator] ** 2 : 0);
    values[indicator] = Math.fround(PERSISTENCE * values[indicator]);
    variances[indicator] = Math.fround(variance + PERSISTENCE ** 2 * (variances[indicator] - variance));
  }
}
