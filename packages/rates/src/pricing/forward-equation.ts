import type { ShortRate } from './short-rate.ts';

/** The weight that makes a two-stage implicit Runge-Kutta step second-order and able to damp a point mass. */
const STAGE = 1 - Math.SQRT1_2;

/** By node: one over the pivot, and the shares taken from the node behind and from the one ahead. */
type Factors = Record<'inverse' | 'behind' | 'ahead', Float64Array>;

export interface EquationOptions {
  /** Mass at each level dies at this rate, and so becomes a state price. */
  decay?: (level: number) => number;
  /** Adds variance where the drift would make a jump rate negative. No mass then oscillates, but errors are of first order. */
  upwind?: boolean;
}

/**
 * Kolmogorov's forward equation, as a chain that jumps between neighbouring levels with the diffusion's own local
 * mean and variance.
 */
export class ForwardEquation {
  /** The mass at each level; all of it at `start` to begin with. */
  readonly mass: Float64Array;
  /** The rates at which mass jumps to each level from its neighbours, and at which it leaves. */
  readonly #fromBelow: Float64Array;
  readonly #fromAbove: Float64Array;
  readonly #outflow: Float64Array;
  readonly #room: { upwards: Factors; downwards: Factors; held: Float64Array };

  constructor(
    dynamics: ShortRate,
    levels: Float64Array,
    start: number,
    { decay, upwind = false }: EquationOptions,
  ) {
    // One buffer for all, because allocating is slow.
    const store = new Float64Array(11 * levels.length);
    let used = 0;
    const array = (): Float64Array => store.subarray(used, (used += levels.length));
    const factors = (): Factors => ({ inverse: array(), behind: array(), ahead: array() });
    this.#fromBelow = array();
    this.#fromAbove = array();
    this.#outflow = array();
    this.#room = { upwards: factors(), downwards: factors(), held: array() };
    this.mass = array();
    this.mass[levels.indexOf(start)] = 1;
    const last = levels.length - 1;
    for (let node = 0; node <= last; node++) {
      const level = levels[node];
      const drift = dynamics.drift(level);
      const below = level - levels[Math.max(node - 1, 0)];
      const above = levels[Math.min(node + 1, last)] - level;
      let up = node < last ? Math.max(drift, 0) / above : 0;
      let down = node > 0 ? Math.max(-drift, 0) / below : 0;
      if (node > 0 && node < last) {
        // The variance beyond that of a chain which only ever jumps along the drift.
        let spare = dynamics.vol(level) ** 2 - Math.max(drift * above, -drift * below);
        if (upwind) spare = Math.max(spare, 0);
        up += spare / (above * (above + below));
        down += spare / (below * (above + below));
      }
      if (node < last) this.#fromBelow[node + 1] = up;
      if (node > 0) this.#fromAbove[node - 1] = down;
      this.#outflow[node] = up + down + (decay?.(level) ?? 0);
    }
  }

  /**
   * Moves `years` ahead in equal steps. O(steps × levels).
   *
   * Each stage solves I − dt·Qᵀ by a sweep each way, and a sweep waits on its own last result. So the first stage
   * eliminates upwards and the second downwards: the end of each then runs beside the start of the next.
   */
  advance(years: number, steps: number): void {
    const { mass } = this;
    const { upwards, downwards, held } = this.#room;
    this.#eliminate((STAGE * years) / steps);
    for (let node = 0, carried = 0; node < mass.length; node++)
      held[node] = carried = mass[node] * upwards.inverse[node] + upwards.behind[node] * carried;
    for (let step = 0; step < steps; step++) {
      sweepDown(mass, held, upwards.ahead, downwards);
      sweepUp(mass, held, downwards.ahead, upwards);
    }
  }

  /** All the mass: under `decay`, a bond's price. */
  total(): number {
    const { mass } = this;
    let sum = 0;
    for (let node = 0; node < mass.length; node++) sum += mass[node];
    return sum;
  }

  /** Gaussian elimination of the tridiagonal I − dt·Qᵀ from both ends. One loop lets the two chains of divisions overlap. */
  #eliminate(dt: number): void {
    const { upwards, downwards } = this.#room;
    const fromBelow = this.#fromBelow;
    const fromAbove = this.#fromAbove;
    const outflow = this.#outflow;
    for (let low = 0, high = outflow.length - 1, rising = 0, falling = 0; high >= 0; low++, high--) {
      const first = 1 / (1 + dt * outflow[low] - dt * fromBelow[low] * rising);
      upwards.inverse[low] = first;
      upwards.behind[low] = dt * fromBelow[low] * first;
      upwards.ahead[low] = rising = dt * fromAbove[low] * first;

      const second = 1 / (1 + dt * outflow[high] - dt * fromAbove[high] * falling);
      downwards.inverse[high] = second;
      downwards.behind[high] = dt * fromAbove[high] * second;
      downwards.ahead[high] = falling = dt * fromBelow[high] * second;
    }
  }
}

/** Ends the first stage from what is `held`, and starts the second. A hot loop: it allocates nothing. */
function sweepDown(
  mass: Float64Array,
  held: Float64Array,
  ahead: Float64Array,
  { inverse, behind }: Factors,
): void {
  for (let node = mass.length - 1, stage = 0, carried = 0; node >= 0; node--) {
    stage = held[node] + ahead[node] * stage;
    const mixed = mass[node] + ((1 - STAGE) / STAGE) * (stage - mass[node]);
    held[node] = carried = mixed * inverse[node] + behind[node] * carried;
  }
}

/** Ends the second stage, which gives the new mass, and starts the next step's first. */
function sweepUp(
  mass: Float64Array,
  held: Float64Array,
  ahead: Float64Array,
  { inverse, behind }: Factors,
): void {
  for (let node = 0, solved = 0, carried = 0; node < mass.length; node++) {
    mass[node] = solved = held[node] + ahead[node] * solved;
    held[node] = carried = solved * inverse[node] + behind[node] * carried;
  }
}
