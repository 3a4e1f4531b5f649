import { chiSquareTail } from '@driftline/core';
import { trafficLight, type Zone } from './traffic-light.ts';

/** A likelihood-ratio statistic, and its asymptotic chi-square p-value. */
export interface RatioTest {
  statistic: number;
  p: number;
}

/** How often one quantile was passed, and whether that is as it should be. */
export interface Coverage {
  /** The quantile's. Under a half, an exception is a change below it; otherwise, one above it. */
  probability: number;
  exceptions: number;
  expected: number;
  zone: Zone;
  /** Kupiec's test that exceptions come at the stated rate. */
  kupiec: RatioTest;
  /**
   * Christoffersen's test that an exception does not change the chance of the next.
   * Null unless outcomes follow both an exception and a non-exception.
   */
  independence: RatioTest | null;
  /** Christoffersen's test of both at once. Null with `independence`. */
  conditionalCoverage: RatioTest | null;
}

/** Whether an outcome lies strictly beyond the quantile, on the side of its nearer tail. */
export function isException(probability: number, quantile: number, outcome: number): boolean {
  return probability < 0.5 ? outcome < quantile : outcome > quantile;
}

/** Counts one quantile's exceptions, and tests them. The tests hold only for outcomes that do not overlap. */
export class ExceptionCount {
  readonly #probability: number;
  #outcomes = 0;
  #exceptions = 0;
  /** Pairs of successive outcomes, by whether the first was an exception and whether the second was. */
  readonly #pairs = [
    [0, 0],
    [0, 0],
  ];
  #latest = 0;

  constructor(probability: number) {
    if (!(probability > 0 && probability < 1))
      throw new RangeError(`probability must lie between 0 and 1, not ${probability}`);
    this.#probability = probability;
  }

  update(quantile: number, outcome: number): void {
    const hit = isException(this.#probability, quantile, outcome) ? 1 : 0;
    if (this.#outcomes++ > 0) this.#pairs[this.#latest][hit]++;
    this.#exceptions += hit;
    this.#latest = hit;
  }

  /** Null before the first outcome. */
  read(): Coverage | null {
    const [probability, outcomes, exceptions] = [this.#probability, this.#outcomes, this.#exceptions];
    if (outcomes === 0) return null;
    const chance = Math.min(probability, 1 - probability);
    const kupiec = deviance([outcomes - exceptions, exceptions], chance);

    const [[n00, n01], [n10, n11]] = this.#pairs;
    const pooled = (n01 + n11) / (outcomes - 1);
    const markov = deviance([n00, n01], pooled) + deviance([n10, n11], pooled);
    const testable = n00 + n01 > 0 && n10 + n11 > 0;
    return {
      probability,
      exceptions,
      // Rounded, because 1 − 0.99 is not quite 0.01.
      expected: Number((outcomes * chance).toPrecision(12)),
      zone: trafficLight(exceptions, outcomes, chance),
      kupiec: ratioTest(kupiec, 1),
      independence: testable ? ratioTest(markov, 1) : null,
      conditionalCoverage: testable ? ratioTest(kupiec + markov, 2) : null,
    };
  }
}

/** Twice the log-likelihood ratio of Bernoulli trials at their own rate of hits, against `chance`. */
function deviance([misses, hits]: number[], chance: number): number {
  const term = (count: number, share: number): number =>
    count && count * Math.log(count / (share * (misses + hits)));
  return Math.max(0, 2 * (term(hits, chance) + term(misses, 1 - chance)));
}

function ratioTest(statistic: number, degreesOfFreedom: number): RatioTest {
  return { statistic, p: chiSquareTail(statistic, degreesOfFreedom) };
}
