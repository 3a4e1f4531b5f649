import { estimateRates } from '@driftline/rates';
import type { Estimate } from '@driftline/rates/record';
import { drawMixture } from '../em/online.ts';
import { given } from '../summary.ts';

/** Each component's weight and vol, by name. */
export type Mixture = Partial<Record<'calm' | 'stressed' | 'jump', [weight: number, vol: number]>>;

export const mixtures: Mixture[] = [
  { calm: [1, 1] },
  { calm: [0.8, 1], stressed: [0.2, 4] },
  { calm: [0.7, 1], stressed: [0.3, 2.5] },
  { calm: [0.97, 1], jump: [0.03, 8] },
  { calm: [0.7, 1], stressed: [0.25, 3], jump: [0.05, 10] },
];

/** The regimes of a path of independent moves from a mixture. */
export function regimesOf(mixture: Mixture, length: number, seed: number): NonNullable<Estimate['regimes']> {
  const components = Object.values(mixture).map(([weight, sd]) => ({ weight, mean: 0, sd }));
  let level = 0;
  const rates = drawMixture(components, length + 1, seed).map((move) => (level += move));
  return given(estimateRates(rates, { only: 'regimes', stepsPerYear: 1 }).regimes);
}
