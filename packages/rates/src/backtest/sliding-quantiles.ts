import { countBelow } from '@driftline/numerics';

/** The sample quantiles of the latest values. An update costs one shift within a sorted array of fixed length. */
export class SlidingQuantiles {
  /** In order of arrival, as a ring. */
  readonly #ring: Float64Array;
  readonly #sorted: Float64Array;
  #seen = 0;

  constructor(length: number) {
    this.#ring = new Float64Array(length);
    this.#sorted = new Float64Array(length);
  }

  update(value: number): void {
    const ring = this.#ring;
    const slot = this.#seen % ring.length;
    const freed = this.#seen < ring.length ? this.#seen : countBelow(this.#sorted, ring[slot]);
    const rank = countBelow(this.#sorted, value, this.#count);
    if (rank > freed) this.#sorted.copyWithin(freed, freed + 1, rank);
    else this.#sorted.copyWithin(rank + 1, rank, freed);
    this.#sorted[rank > freed ? rank - 1 : rank] = value;
    ring[slot] = value;
    this.#seen++;
  }

  /** Interpolated linearly, as R and NumPy do by default; null before the first value. */
  read(probabilities: readonly number[]): number[] | null {
    const last = this.#count - 1;
    if (last < 0) return null;
    return probabilities.map((probability) => {
      const below = Math.floor(probability * last);
      const [low, high] = [this.#sorted[below], this.#sorted[Math.min(below + 1, last)]];
      return low + (probability * last - below) * (high - low);
    });
  }

  get #count(): number {
    return Math.min(this.#seen, this.#ring.length);
  }
}
