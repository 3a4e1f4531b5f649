import type { ChainReading } from '@driftline/em';
import { sumOf } from '@driftline/numerics';
import type { AttributedMoves } from './attributed-moves.ts';
import { componentsOf } from './components.ts';
import { attributionVariance, samplingVariances } from './standard-errors.ts';
import type { StepRegime } from './step-regime.ts';

/**
 * The window's changes as the chain attributed each when it came. Under a half-life a unit of weight stands for
 * `movesPerWeight` moves.
 */
export function attributedMixture(
  sums: AttributedMoves,
  { state, stays, probabilities, count: seen }: ChainReading,
  movesPerWeight: number,
): StepRegime[] {
  const changed = sums.mass();
  const count = changed * movesPerWeight;
  const components = componentsOf(sums, state, count);
  const variances = samplingVariances(sums, components);
  // What spells add to the variance of a regime's share, as a multiple of the binomial one: 2ρ/(1 − ρ).
  const spellFactor = stays ? Math.max(2 / (1 / stays[0] + 1 / stays[1]) - 2, 0) : 0;
  return components.map((component, at) => {
    const { name, members, mass, variance } = component;
    const weight = mass / changed;
    const clustering = name === 'jump' ? 0 : (spellFactor * weight * (1 - weight)) / changed;
    const attribution = attributionVariance(sums, component, count, seen);
    return {
      name,
      weight,
      weightSe: variances && Math.sqrt((variances[at].weight + clustering) / movesPerWeight),
      mean: sums.moves(members) / mass,
      sd: Math.sqrt(variance),
      sdSe: variances && Math.sqrt(variance * (variances[at].logVol / movesPerWeight + attribution)),
      probability: sumOf(members.map((member) => probabilities[member])),
    };
  });
}
