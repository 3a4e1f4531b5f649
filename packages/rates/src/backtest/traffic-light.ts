import incompleteBeta from '@stdlib/math-base-special-betainc';

/** A colour of Basel's traffic light. */
export type Zone = 'green' | 'amber' | 'red';

/**
 * Basel's traffic light for any number of outcomes, each of which should be an exception with probability `chance`.
 * Amber starts where the binomial probability of this many exceptions or fewer reaches 95%, and red where it reaches
 * 99.99%: at 5 and 10 exceptions for 250 days at 1%.
 */
export function trafficLight(exceptions: number, outcomes: number, chance = 0.01): Zone {
  // In a handful of outcomes even none has a probability above 95%.
  if (exceptions === 0) return 'green';
  const atMost =
    exceptions < outcomes ? incompleteBeta(1 - chance, outcomes - exceptions, exceptions + 1) : 1;
  return atMost < 0.95 ? 'green' : atMost < 0.9999 ? 'amber' : 'red';
}
