import { doubles } from '../../plain-data.ts';
import { type Evidence, PERSISTENCE } from './regression.ts';

/**
 * Coefficients of indicator variables, such as "Friday", numbered from 0. Few are on at once, so their covariance is
 * kept diagonal, and a step costs only the ones that are on. Single precision halves what is stored.
 */
export interface Effects {
  values: number[];
  variances: number[];
}

/** The prior of the indicators' effects, whose means are 0. */
export interface EffectPrior {
  /** The variances of the first indicators' effects, and that of every later one. */
  variances: number[];
  laterVariance: number;
  /** The variance grows by the effect's own square, so that noise is shrunk hard and a large real effect is not. */
  heavyTailed: boolean;
}

function priorVariance({ variances, laterVariance }: EffectPrior, indicator: number): number {
  return indicator < variances.length ? variances[indicator] : laterVariance;
}

export function newEffects(): Effects {
  return { values: [], variances: [] };
}

/** Makes room for `count` indicators. */
export function extendEffects(effects: Effects, prior: EffectPrior, count: number): void {
  const values = [...effects.values];
  const variances = [...effects.variances];
  while (values.length < count) {
    variances.push(Math.fround(priorVariance(prior, values.length)));
    values.push(0);
  }
  effects.values = doubles(values);
  effects.variances = doubles(variances);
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

/** One step of the AR(1) that draws every effect back to zero. */
export function forgetEffects({ values, variances }: Effects, prior: EffectPrior): void {
  const persistence = PERSISTENCE;
  const ownShare = prior.heavyTailed ? 1 : 0;
  for (let indicator = 0; indicator < values.length; indicator++) {
    const value = values[indicator];
    const variance = priorVariance(prior, indicator) + ownShare * value * value;
    values[indicator] = Math.fround(persistence * value);
    variances[indicator] = Math.fround(
      variance + persistence * persistence * (variances[indicator] - variance),
    );
  }
}
