import { SlidingQuantiles } from './sliding-quantiles.ts';

/** A textbook forecaster to score a forecast against. It is fed one-step moves, each at a constant cost. */
export interface Benchmark {
  update(move: number): void;
  /** The quantiles of the change over `steps`, by the root-of-time rule; null until it has seen enough. */
  quantiles(probabilities: readonly number[], steps?: number): number[] | null;
}

/** Historical simulation: the quantiles of the latest moves, by default 500. */
export class HistoricalSimulation implements Benchmark {
  readonly #moves: SlidingQuantiles;

  constructor({ window = 500 } = {}) {
    this.#moves = new SlidingQuantiles(window);
  }

  update(move: number): void {
    this.#moves.update(move);
  }

  quantiles(probabilities: readonly number[], steps = 1): number[] | null {
    return this.#moves.read(probabilities)?.map((move) => move * Math.sqrt(steps)) ?? null;
  }
}

/**
 * RiskMetrics' exponentially weighted variance, v ← 0.94 v + 0.06 move², with the quantiles of the latest 1,440 moves
 * each divided by the standard deviation forecast for it (filtered historical simulation).
 */
export class Ewma implements Benchmark {
  readonly #decay: number;
  readonly #residuals: SlidingQuantiles;
  #variance = 0;

  constructor({ decay = 0.94, window = 1440 } = {}) {
    this.#decay = decay;
    this.#residuals = new SlidingQuantiles(window);
  }

  /** The standard deviation of the next move; 0 until the rate has moved. */
  get sd(): number {
    return Math.sqrt(this.#variance);
  }

  update(move: number): void {
    if (this.#variance === 0) {
      this.#variance = move * move;
      return;
    }
    this.#residuals.update(move / this.sd);
    this.#variance = this.#decay * this.#variance + (1 - this.#decay) * move * move;
  }

  quantiles(probabilities: readonly number[], steps = 1): number[] | null {
    return this.#residuals.read(probabilities)?.map((z) => z * this.sd * Math.sqrt(steps)) ?? null;
  }
}
