import { simulate } from '@driftline/rates';

/** The standard deviation of a rate with β = 1 and a vol of 1. */
const SD = Math.SQRT1_2;

/** True vol curves, each 1 at the mean level of 5. */
export const trueVols = {
  flat: () => 1,
  CIR: (rate) => Math.sqrt(rate / 5),
  'CKLS (γ = 1.5)': (rate) => (rate / 5) ** 1.5,
  // Doubles two standard deviations out, and stops at four times so that paths stay finite.
  U: (rate) => Math.min(1 + ((rate - 5) / (2 * SD)) ** 2, 4),
} satisfies Record<string, (rate: number) => number>;

export interface Truth {
  vol: keyof typeof trueVols;
  days: number;
  /** Student-t degrees of freedom; Gaussian without. */
  tails?: number;
}

export function nameOf({ vol, days, tails }: Truth): string {
  return `${vol} vol, ${tails ? `Student-t(${tails})` : 'Gaussian'}, ${days} days`;
}

/** Daily rates that revert to 5 with β = 1. One Euler step a day makes the true curve that of the moves exactly. */
export function pathOf({ vol, days, tails }: Truth, seed: number): Float64Array {
  const model = {
    drift: (rate: number) => 5 - rate,
    vol: trueVols[vol],
    positive: vol !== 'flat' && vol !== 'U',
  };
  return simulate({ model, length: days, degreesOfFreedom: tails, substeps: 1, seed });
}
