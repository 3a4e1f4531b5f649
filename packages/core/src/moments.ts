import { effectiveCount } from '@driftline/numerics';
import { checkBatch, type MergeableEstimator } from './estimator.ts';
import { meanOf, shiftPowerSums } from './power-sums.ts';

export interface MomentsReading {
  /** The sum of weights. */
  weight: number;
  /** Kish's (Σw)²/Σw²: the count, when weights are equal. */
  effectiveCount: number;
  mean: number;
  min: number;
  max: number;
  /** Sample-adjusted as spreadsheets do (VAR.S, SKEW, KURT), with the effective count for n. */
  variance: number | null;
  skewness: number | null;
  excessKurtosis: number | null;
}

export interface MomentsSnapshot {
  origin: number;
  /** Σw·(x − origin)ᵖ for p = 0 … 4. */
  sums: number[];
  squaredWeight: number;
  min: number;
  max: number;
}

/** The adjustments divide by n − 2 and n − 3, so an effective count must reach the next whole number, within this. */
const WHOLE = 1e-9;

/**
 * Mean, variance, skewness, kurtosis and range, from sums of powers. They are taken about the first value, and about
 * the mean after a merge, so a large offset costs no digits. O(1) a row; `update` allocates nothing.
 */
export class Moments implements MergeableEstimator<[value: number], MomentsReading | null, MomentsSnapshot> {
  #state: MomentsSnapshot = { origin: 0, sums: [0, 0, 0, 0, 0], squaredWeight: 0, min: 0, max: 0 };

  update(value: number): void {
    if (!Number.isFinite(value)) throw new RangeError(`the value ${value} is not finite`);
    const state = this.#state;
    const { sums } = state;
    if (sums[0] === 0) state.origin = state.min = state.max = value;
    else if (value < state.min) state.min = value;
    else if (value > state.max) state.max = value;
    addValue(sums, value - state.origin, 1);
    state.squaredWeight++;
  }

  updateBatch([values]: [Float64Array], weights?: Float64Array): void {
    checkBatch([values], weights);
    const origin = values[values.length - 1];
    const sums = [0, 0, 0, 0, 0];
    let squaredWeight = 0;
    let min = Infinity;
    let max = -Infinity;
    for (let row = 0; row < values.length; row++) {
      const weight = weights ? weights[row] : 1;
      addValue(sums, values[row] - origin, weight);
      squaredWeight += weight * weight;
      if (values[row] < min) min = values[row];
      if (values[row] > max) max = values[row];
    }
    this.#add({ origin, sums, squaredWeight, min, max });
  }

  merge(later: Moments): void {
    this.#add(later.#state);
  }

  decay(factor: number): void {
    const state = this.#state;
    // The origin follows the data, or it would be left behind with the values that are forgotten.
    this.#centreOn(meanOf(state.origin, state.sums));
    state.sums = state.sums.map((sum) => sum * factor);
    state.squaredWeight *= factor * factor;
  }

  read(): MomentsReading | null {
    const { origin, sums, squaredWeight, min, max } = this.#state;
    if (!(squaredWeight > 0)) return null;
    const [weight, , m2, m3, m4] = shiftPowerSums([...sums], sums[1] / sums[0]);
    const n = effectiveCount({ weight, squaredWeight });
    const spread = Math.max(m2 / weight, 0);
    const skew = m3 / weight / spread ** 1.5;
    const excess = m4 / weight / spread ** 2 - 3;
    const shaped = spread ** 2 > 0;
    return {
      weight,
      effectiveCount: n,
      mean: meanOf(origin, sums),
      min,
      max,
      variance: n > 1 ? (spread * n) / (n - 1) : null,
      skewness: shaped && n > 3 - WHOLE ? (skew * Math.sqrt(n * (n - 1))) / (n - 2) : null,
      excessKurtosis:
        shaped && n > 4 - WHOLE ? (((n + 1) * excess + 6) * (n - 1)) / ((n - 2) * (n - 3)) : null,
    };
  }

  snapshot(): MomentsSnapshot {
    return { ...this.#state, sums: [...this.#state.sums] };
  }

  restore({ origin, sums, squaredWeight, min, max }: MomentsSnapshot): void {
    this.#state = { origin, sums: [...sums], squaredWeight, min, max };
  }

  #add(more: MomentsSnapshot): void {
    const state = this.#state;
    const [own, added] = [state.sums[0], more.sums[0]];
    if (added === 0) return;
    if (own === 0) return this.restore(more);
    const mean = meanOf(state.origin, state.sums);
    this.#centreOn(mean + (meanOf(more.origin, more.sums) - mean) * (added / (own + added)));
    shiftPowerSums([...more.sums], state.origin - more.origin).forEach(
      (sum, power) => (state.sums[power] += sum),
    );
    state.squaredWeight += more.squaredWeight;
    state.min = Math.min(state.min, more.min);
    state.max = Math.max(state.max, more.max);
  }

  #centreOn(origin: number): void {
    shiftPowerSums(this.#state.sums, origin - this.#state.origin);
    this.#state.origin = origin;
  }
}

/** The hot loop's body. */
function addValue(sums: number[], x: number, weight: number): void {
  const square = weight * x * x;
  sums[0] += weight;
  sums[1] += weight * x;
  sums[2] += square;
  sums[3] += square * x;
  sums[4] += square * x * x;
}
