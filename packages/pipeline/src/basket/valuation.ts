import type { Observation } from '../observe/observation.ts';

/** The members' rates at a step for which any has one. */
export interface Step extends Pick<Observation, 'time' | 'covariates'> {
  slot: number;
  rates: (number | null)[];
}

export interface ValuedStep extends Step {
  rate: number;
  /** A member starts or returns, so the rate is set anew, which is no move. */
  rebased?: boolean;
}

/** Plain JSON. */
export interface ValuationState {
  /** For each member, the steps since it had a rate, up to one more than the grace. */
  ages: number[];
  last: ValuedStep | null;
}

export interface Terms {
  weights: number[];
  /** The steps that a member may miss before it counts as silent. */
  grace: number;
  /** Whether the basket starts before all its members have. */
  startsEarly: boolean;
  /** Whether its first observations come too early for an estimate, as those do that settle a symbol's clock. */
  settling: boolean;
  /** The option, if it is given. */
  stepsPerYear?: number;
}

export function newValuation({ weights, grace }: Terms): ValuationState {
  return { ages: weights.map(() => grace + 1), last: null };
}

export function age(state: ValuationState, { rates }: Step, { grace }: Terms): void {
  rates.forEach((rate, at) => (state.ages[at] = rate === null ? Math.min(state.ages[at] + 1, grace + 1) : 0));
}

/** Σ wᵢxᵢ over the members that have an x, scaled up to the weight of all; NaN if they have no weight. */
function scaledSum(weights: number[], values: (number | null)[]): number {
  let [sum, present, whole] = [0, 0, 0];
  values.forEach((value, at) => {
    whole += weights[at];
    if (value === null) return;
    sum += weights[at] * value;
    present += weights[at];
  });
  return present === whole ? sum : (sum * whole) / present;
}

/**
 * A basket's rate at its next step, which depends on the members' rates alone and not on when they came.
 *
 * - While a member has missed no more than the grace, it is on holiday, and the step is `skipped`.
 * - After that, if all weights have one sign, the silent member is taken to move with the others' weighted mean.
 * - A hedged basket has no such stand-in, as one leg alone is not the spread. Its step is `unvalued`.
 */
export function value(state: ValuationState, step: Step, terms: Terms): ValuedStep | 'skipped' | 'unvalued' {
  const { weights, grace } = terms;
  const { ages, last } = state;
  const { rates } = step;
  age(state, step, terms);
  const missing = ages.filter((steps, at) => steps > 0 && weights[at] !== 0);
  if (missing.length > 0) {
    if (!(last ?? terms.startsEarly) || missing.some((steps) => steps <= grace)) return 'skipped';
    if (weights.some((weight) => weight > 0) && weights.some((weight) => weight < 0)) return 'unvalued';
  }
  const rebased = rates.some((rate, at) => rate !== null && last?.rates[at] === null && weights[at] !== 0);
  const rate =
    missing.length === 0 || !last || rebased
      ? scaledSum(weights, rates)
      : last.rate +
        scaledSum(
          weights,
          rates.map((rate, at) => (rate === null ? null : rate - (last.rates[at] ?? rate))),
        );
  if (Number.isNaN(rate)) return last ? 'unvalued' : 'skipped';
  return (state.last = { ...step, rate, rebased });
}
