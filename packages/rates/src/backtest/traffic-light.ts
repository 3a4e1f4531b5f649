import incompleteBeta from '@stdlib/math-base-special-betainc';

/** A colour of Basel's traffic light. */
export type Zone = 'green' | 'amber' | 'red';

/**
 * Among few outcomes the rule alone would blame a count that is usual: one exception in 25 comes in 22% of a right
 * forecast's years. So a count reached this often is green. Basel's own amber is reached 11% of the time.
 */
const USUAL = 0.15;

/**
 * Basel's traffic light for any number of outcomes, each of which should be an exception with probability `chance`.
 * Amber starts where the binomial probability of this many exceptions or fewer reaches 95%, and red where it reaches
 * 99.99%: at 5 and 10 exceptions for 250 days at 1%.
 */
export function trafficLight(exceptions: number, outcomes: number, chance = 0.01): Zone {
  const atLeast = exceptions > 0 ? incompleteBeta(chance, exceptions, outcomes - exceptions + 1) : 1;
  if (atLeast > USUAL) return 'green';
  const atMost =
    exceptions < outcomes ? incompleteBeta(1 - chance, outcomes - exceptions, exceptions + 1) : 1;
  return atMost < 0.95 ? 'green' : atMost < 0.9999 ? 'amber' : 'red';
}
