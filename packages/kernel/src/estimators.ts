import type { MergeableEstimator } from '@driftline/core';
import {
  type Binned,
  checkOptions,
  CurveEstimator,
  type CurveOptions,
  type CurveReading,
} from './curve-estimator.ts';
import { density } from './density.ts';
import type { Fitted } from './local-mean.ts';
import { Neighbourhood } from './neighbourhood.ts';
import { fitWithError, localMeanOf, type SmootherName, smootherNames } from './regression.ts';

/** The online kernel density of a level, with a boundary kernel near declared edges. */
export class KernelDensity
  extends CurveEstimator<{ density: number[] }>
  implements MergeableEstimator<[level: number], CurveReading | null>
{
  update(level: number): void {
    this.lattices[0].update(level, 0);
  }

  updateBatch([levels]: [Float64Array], weights?: Float64Array): void {
    // Only the lattice's weights are read, so any values will do.
    this.lattices[0].updateBatch([levels, levels], weights);
  }

  protected smooth({ channels: [nodes], smoothing, points }: Binned): { density: number[] } {
    return { density: density(nodes, smoothing, points) };
  }
}

/** The options of a `LocalRegression`. */
export interface RegressionOptions extends Omit<CurveOptions, 'edges'> {
  /** Default: local-linear. Log-linear is for values that are not negative, or for their squares. */
  smoother?: SmootherName;
  /** Regress the value, by default, or its square. */
  power?: 1 | 2;
}

/** The online kernel regression of a value on a level, with standard errors for independent rows. */
export class LocalRegression
  extends CurveEstimator<{ fits: (Fitted | null)[] }>
  implements MergeableEstimator<[level: number, value: number], CurveReading | null>
{
  readonly #method: { smoother: SmootherName; power: 1 | 2 };

  constructor({ smoother = 'local-linear', power = 1, ...options }: RegressionOptions = {}) {
    super(options);
    this.#method = { smoother, power };
    checkOptions(this.#method, {
      smoother: [smootherNames.includes(smoother), `one of ${smootherNames.join(', ')}`],
      power: [[1, 2].includes(power), '1 or 2'],
    });
  }

  update(level: number, value: number): void {
    this.lattices[0].update(level, value);
  }

  updateBatch(columns: [levels: Float64Array, values: Float64Array], weights?: Float64Array): void {
    this.lattices[0].updateBatch(columns, weights);
  }

  protected smooth({ channels: [nodes], smoothing, points }: Binned): { fits: (Fitted | null)[] } {
    const { smoother, power } = this.#method;
    const local = localMeanOf(new Neighbourhood(nodes, smoothing), smoother);
    return {
      fits: points.map((point) => (local.centreOn(point) ? fitWithError(local, smoother, power) : null)),
    };
  }
}
