import type { ShortRate } from './short-rate.ts';

/** The weight that makes a two-stage implicit Runge-Kutta step second-order and able to damp a point mass. */
const STAGE = 1 - Math.SQRT1_2;

/** By node: one over the pivot, and the shares taken from the node behind and from the one ahead. */
type Factors = Record<'inverse' | 'behind' | 'ahead', Float64Array>;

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
  readonly #room: { upwards: Factors; downwards: Factors; held: Float64Array };

  constructor(
    dynamics: ShortRate,
    levels: Float64Array,
    start: number,
    decay: (level: number) => number = () => 0,
  ) {
    // One buffer for all, because allocating is slow.
    const store = new Float64Array(11 * levels.length);
    let used = 0;
    const array = (): Float64Array => store.subarray(used, (used += levels.length));
    const factors = (): Factors => ({ inverse: array(), behind: array(), ahead: array() });
    const [up, down, outflow] = ([this.#up, this.#down, this.#outflow] = [array(), array(), array()]);
    this.#room = { upwards: factors(), downwards: factors(), held: array() };
    this.mass = array();
    this.mass[levels.indexOf(start)] = 1;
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
      outflow[node] = up[node] + down[node] + decay(level);
    });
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
    this.#eliminate(upwards, (STAGE * years) / steps, 1);
    this.#eliminate(downwards, (STAGE * years) / steps, -1);
    for (let node = 0, carried = 0; node < mass.length; node++)
      held[node] = carried = mass[node] * upwards.inverse[node] + upwards.behind[node] * carried;
    for (let step = 0; step < steps; step++) {
      sweepDown(mass, held, upwards.ahead, downwards);
      sweepUp(mass, held, downwards.ahead, upwards);
    }
  }

  /** Gaussian elimination of the tridiagonal I − dt·Qᵀ, in the direction of `way`. */
  #eliminate(factors: Factors, dt: number, way: number): void {
    const size = this.mass.length;
    const [along, against] = way > 0 ? [this.#up, this.#down] : [this.#down, this.#up];
    const { inverse, behind, ahead } = factors;
    for (let done = 0, node = way > 0 ? 0 : size - 1; done < size; done++, node += way) {
      const inflow = done > 0 ? dt * along[node - way] : 0;
      inverse[node] = 1 / (1 + dt * this.#outflow[node] - (done > 0 ? inflow * ahead[node - way] : 0));
      behind[node] = inflow * inverse[node];
      ahead[node] = done + 1 < size ? dt * against[node + way] * inverse[node] : 0;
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
