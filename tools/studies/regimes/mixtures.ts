import { Z95 } from '@driftline/core';
import { estimateRates } from '@driftline/rates';
import type { Estimate } from '@driftline/rates/record';
import { drawMixture } from '../em/online.ts';
import { given, mean } from '../summary.ts';

/** Each component's weight and vol, by name. */
export type Mixture = Partial<Record<'calm' | 'stressed' | 'jump', [weight: number, vol: number]>>;

export const mixtures: Mixture[] = [
  { calm: [1, 1] },
  { calm: [0.8, 1], stressed: [0.2, 4] },
  { calm: [0.7, 1], stressed: [0.3, 2.5] },
  { calm: [0.97, 1], jump: [0.03, 8] },
  { calm: [0.7, 1], stressed: [0.25, 3], jump: [0.05, 10] },
];

export type Regimes = NonNullable<Estimate['regimes']>;

/** The regimes of a path of independent moves from a mixture. */
export function regimesOf(mixture: Mixture, length: number, seed: number): Regimes {
  const components = Object.values(mixture).map(([weight, sd]) => ({ weight, mean: 0, sd }));
  return regimesOfMoves(drawMixture(components, length + 1, seed));
}

/** The first move only sets the starting level. */
export function regimesOfMoves(moves: Iterable<number>): Regimes {
  let level = 0;
  const rates = Array.from(moves, (move) => (level += move));
  return given(estimateRates(rates, { only: 'regimes', stepsPerYear: 1 }).regimes);
}

/** How well many paths' regimes recover a mixture. All but `named` is over the paths with the right names. */
export interface Recovery {
  named: number;
  /** Means, and the shares of the weight's and the vol's 95% intervals that hold the truth. */
  components: { weight: number; vol: number; coverage: number[] }[];
}

export function recoveryOf(mixture: Mixture, fits: Regimes[]): Recovery {
  const names = Object.keys(mixture).join();
  const right = fits.filter(({ components }) => components.map(({ name }) => name).join() === names);
  const components = Object.values(mixture).map(([weight, vol], at) => {
    const found = right.map((fit) => fit.components[at]);
    return {
      weight: mean(found.map((each) => each.weight)),
      vol: mean(found.map((each) => each.vol)),
      coverage: [
        mean(found.map((each) => Math.abs(each.weight - weight) <= Z95 * given(each.weightSe) + 1e-12)),
        mean(found.map((each) => Math.abs(each.vol - vol) <= Z95 * given(each.volSe))),
      ],
    };
  });
  return { named: right.length / fits.length, components };
}
