import { checkBatch, type MergeableEstimator } from './estimator.ts';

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
  weight: number;
  squaredWeight: number;
  mean: number;
  m2: number;
  m3: number;
  m4: number;
  min: number;
  max: number;
}

/**
 * Mean, variance, skewness, kurtosis and range, from sums mₖ = Σw(x − mean)ᵏ combined by Pébay's formulas, so a
 * large offset costs no digits. O(1) a row; allocates nothing.
 */
export class Moments implements MergeableEstimator<[value: number], MomentsReading | null, MomentsSnapshot> {
  #sums: MomentsSnapshot = { weight: 0, squaredWeight: 0, mean: 0, m2: 0, m3: 0, m4: 0, min: 0, max: 0 };

  update(value: number): void {
    if (!Number.isFinite(value)) throw new RangeError(`the value ${value} is not finite`);
    this.#combine(1, 1, value, 0, 0, 0, value, value);
  }

  updateBatch([values]: [Float64Array], weights?: Float64Array): void {
    checkBatch([values], weights);
    let [weight, squaredWeight, total, min, max] = [0, 0, 0, Infinity, -Infinity];
    const origin = values[values.length - 1];
    for (let row = 0; row < values.length; row++) {
      const w = weights ? weights[row] : 1;
      weight += w;
      squaredWeight += w * w;
      total += w * (values[row] - origin);
      if (values[row] < min) min = values[row];
      if (values[row] > max) max = values[row];
    }
    if (weight === 0) return;
    const mean = origin + total / weight;
    let [m2, m3, m4] = [0, 0, 0];
    for (let row = 0; row < values.length; row++) {
      const gap = values[row] - mean;
      const square = (weights ? weights[row] : 1) * gap * gap;
      m2 += square;
      m3 += square * gap;
      m4 += square * gap * gap;
    }
    this.#combine(weight, squaredWeight, mean, m2, m3, m4, min, max);
  }

  merge(later: Moments): void {
    const { weight, squaredWeight, mean, m2, m3, m4, min, max } = later.#sums;
    if (weight > 0) this.#combine(weight, squaredWeight, mean, m2, m3, m4, min, max);
  }

  decay(factor: number): void {
    for (const sum of ['weight', 'm2', 'm3', 'm4'] as const) this.#sums[sum] *= factor;
    this.#sums.squaredWeight *= factor * factor;
  }

  read(): MomentsReading | null {
    const { weight, squaredWeight, mean, m2, m3, m4, min, max } = this.#sums;
    if (!(squaredWeight > 0)) return null;
    const n = (weight * weight) / squaredWeight;
    const spread = m2 / weight;
    const skew = m3 / weight / spread ** 1.5;
    const excess = m4 / weight / spread ** 2 - 3;
    const shaped = spread ** 2 > 0;
    return {
      weight,
      effectiveCount: n,
      mean,
      min,
      max,
      variance: n > 1 ? (spread * n) / (n - 1) : null,
      skewness: shaped && n > 2 ? (skew * Math.sqrt(n * (n - 1))) / (n - 2) : null,
      excessKurtosis: shaped && n > 3 ? (((n + 1) * excess + 6) * (n - 1)) / ((n - 2) * (n - 3)) : null,
    };
  }

  snapshot(): MomentsSnapshot {
    return { ...this.#sums };
  }

  restore(snapshot: MomentsSnapshot): void {
    this.#sums = { ...snapshot };
  }

  // Positional, so that a single update builds no object.
  // prettier-ignore
  #combine(b: number, squared: number, mean: number, m2: number, m3: number, m4: number, min: number, max: number): void {
    const sums = this.#sums;
    const a = sums.weight;
    if (a === 0 || min < sums.min) sums.min = min;
    if (a === 0 || max > sums.max) sums.max = max;
    const gap = mean - sums.mean;
    const step = gap / (a + b);
    const between = gap * step * a * b;
    sums.m4 += m4 + step * (step * (between * (a * a - a * b + b * b) + 6 * (a * a * m2 + b * b * sums.m2)) + 4 * (a * m3 - b * sums.m3));
    sums.m3 += m3 + step * (between * (a - b) + 3 * (a * m2 - b * sums.m2));
    sums.m2 += m2 + between;
    sums.mean = a === 0 ? mean : sums.mean + step * b;
    sums.weight += b;
    sums.squaredWeight += squared;
  }
}
