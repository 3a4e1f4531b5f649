import { ALL, type AttributedMoves } from './attributed-moves.ts';
import { type RegimeName, regimeNames } from './declaration.ts';

/** One or more of the chain's components, as the window saw them. */
export interface Component {
  name: RegimeName;
  /** Positions in `regimeNames`. */
  members: number[];
  /** The weight of the moves attributed to it, and their mean square. */
  mass: number;
  variance: number;
}

/**
 * The least mean probability that a component must have on its own moves. In simulations true components have over
 * 0.45, and those that only gather the chain's doubts have under 0.25.
 */
const LEAST_CERTAINTY = 1 / 3;
/** Calm moves have at most this many times the mean square of all steps, unchanged ones included. */
const WIDEST_CALM = 5;

/**
 * The components that the window can tell apart, calmest first. Neighbours are merged, under the heavier one's name, if
 * their vols are out of order, if they differ by less than the BIC asks, or if the chain was seldom sure of one. Only
 * the first of those can cost the current `state` its component. `count` is the effective number of changes.
 */
export function componentsOf(sums: AttributedMoves, state: RegimeName, count: number): Component[] {
  const componentOf = (name: RegimeName, members: number[]): Component => {
    const mass = sums.mass(members);
    return { name, members, mass, variance: sums.squares(members) / mass };
  };
  const isVague = ({ members, mass }: Component): boolean =>
    sums.product(members, members, 0) < LEAST_CERTAINTY * mass;
  const deviance = ({ mass, variance }: Component): number => mass * Math.log(variance);
  // Two more parameters cost 2 ln n of deviance, here in the window's weights.
  const price = (2 * Math.log(count) * sums.mass()) / count;

  const components = regimeNames
    .map((name, at) => componentOf(name, [at]))
    .filter(({ variance }) => variance > 0);
  for (;;) {
    let best: { at: number; merged: Component; loss: number } | undefined;
    for (let at = 0; at < components.length - 1; at++) {
      const [narrow, wide] = components.slice(at);
      const [lighter, heavier] = narrow.mass < wide.mass ? [narrow, wide] : [wide, narrow];
      const merged = componentOf(heavier.name, [...narrow.members, ...wide.members]);
      const loss = deviance(merged) - deviance(narrow) - deviance(wide);
      const isWeak = lighter.name !== state && (loss < price || isVague(lighter));
      if ((isWeak || wide.variance <= narrow.variance) && !(best && best.loss <= loss))
        best = { at, merged, loss };
    }
    if (!best) break;
    components.splice(best.at, 2, best.merged);
  }
  return isTooWideForCalm(components[0]?.variance, sums) ? [componentOf('jump', ALL)] : components;
}

/** A policy rate's calm is no move at all, so even its narrowest moves are jumps. */
export function isTooWideForCalm(variance: number, sums: AttributedMoves): boolean {
  return variance * (sums.mass() + sums.unchanged) > WIDEST_CALM * sums.squares(ALL);
}
