import type { ShortRate } from './short-rate.ts';

/** The weight that makes a two-stage implicit Runge-Kutta step second-order and able to damp a point mass. */
const STAGE = 1 - Math.SQRT1_2;

/**
 * Kolmogorov's forward equation, as a chain that jumps between neighbouring levels with the diffusion's own local
 * mean and variance. With `decay`, mass at each level also dies at that rate, and so becomes a state price.
 */
export class ForwardEquation {
  /** The mass at each level; all of it at `start` to begin with. */
  readonly mass: Float64Array;
  readonly #up: Float64Array;
  readonly #down: Float64Array;
  /** The rate at which mass leaves each level. */
  readonly #outflow: Float64Array;

  constructor(
    dynamics: ShortRate,
    levels: Float64Array,
    start: number,
    decay: (level: number) => number = () => 0,
  ) {
    this.mass = levels.map((level) => (level === start ? 1 : 0));
    const up = (this.#up = new Float64Array(levels.length));
    const down = (this.#down = new Float64Array(levels.length));
    const last = levels.length - 1;
    levels.forEach((level, node) => {
      const drift = dynamics.drift(level);
      const [below, above] = [level - levels[node - 1], levels[node + 1] - level];
      if (node > 0 && node < last) {
        // No chain with this drift has less variance than one that only ever jumps along it.
        const variance = Math.max(dynamics.vol(level) ** 2, drift * above, -drift * below);
        up[node] = (variance + drift * below) / (above * (above + below));
        down[node] = (variance - drift * above) / (below * (above + below));
      } else if (node < last) up[node] = Math.max(drift, 0) / above;
      else if (node > 0) down[node] = Math.max(-drift, 0) / below;
    });
    this.#outflow = levels.map((level, node) => up[node] + down[node] + decay(level));
  }

  /** Moves `years` ahead in equal steps. O(steps × levels). */
  advance(years: number, steps: number): void {
    const { mass } = this;
    const solve = this.#implicitStep((STAGE * years) / steps);
    const stage = new Float64Array(mass.length);
    for (let step = 0; step < steps; step++) {
      stage.set(mass);
      solve(stage);
      for (let node = 0; node < mass.length; node++)
        mass[node] += ((1 - STAGE) / STAGE) * (stage[node] - mass[node]);
      solve(mass);
    }
  }

  /** Factors the tridiagonal I − dt·Qᵀ once. The returned solver works in place and allocates nothing. */
  #implicitStep(dt: number): (mass: Float64Array) => void {
    const size = this.mass.length;
    const [inverse, fromBelow, fromAbove] = [0, 1, 2].map(() => new Float64Array(size));
    for (let node = 0; node < size; node++) {
      const inflow = node > 0 ? dt * this.#up[node - 1] : 0;
      inverse[node] = 1 / (1 + dt * this.#outflow[node] - (node > 0 ? inflow * fromAbove[node - 1] : 0));
      fromBelow[node] = inflow * inverse[node];
      fromAbove[node] = node + 1 < size ? dt * this.#down[node + 1] * inverse[node] : 0;
    }
    return (mass) => {
      for (let node = 0, carried = 0; node < size; node++)
        mass[node] = carried = mass[node] * inverse[node] + fromBelow[node] * carried;
      for (let node = size - 1, carried = 0; node >= 0; node--)
        mass[node] = carried = mass[node] + fromAbove[node] * carried;
    };
  }
}
