import { asColumns, checkBatch, type Columns, type MergeableEstimator } from '@driftline/core';
import {
  type Binned,
  checkOptions,
  CurveEstimator,
  type CurveOptions,
  type CurveReading,
  type LatticeOptions,
  type Weighting,
  weightings,
} from '@driftline/kernel';
import type { BinnedMoves } from './figures.ts';

export interface MovesOptions extends CurveOptions {
  /** Default: local-constant. */
  weighting?: Weighting;
  /** Steps in a year. Default 252. */
  stepsPerYear?: number;
}

/** A curve estimator whose rows are a level and then values of its moves. It reads null until they start from two levels. */
export abstract class MovesEstimator<Row extends [number, ...number[]], Values>
  extends CurveEstimator<Values>
  implements MergeableEstimator<Row, (CurveReading & Values) | null>
{
  protected readonly method: Pick<BinnedMoves, 'weighting' | 'stepsPerYear'>;

  constructor(options: MovesOptions, channels = 1) {
    super(options, new Array<LatticeOptions>(channels).fill({ pages: 256 }));
    const { weighting = 'local-constant', stepsPerYear = 252 } = options;
    checkOptions(options, {
      weighting: [weightings.includes(weighting), `one of ${weightings.join(', ')}`],
      stepsPerYear: [stepsPerYear > 0 && stepsPerYear < Infinity, 'positive'],
    });
    this.method = { weighting, stepsPerYear };
  }

  update(...row: Row): void {
    this.updateBatch(asColumns(row));
  }

  updateBatch(columns: Columns<Row>, weights?: Float64Array): void {
    const [levels, ...rest] = columns as Float64Array[];
    checkBatch([levels, ...rest], weights);
    const channels = this.channelsOf(rest);
    if (channels.length !== this.lattices.length)
      throw new RangeError(`a row of ${columns.length} numbers does not fit`);
    checkBatch(channels);
    this.lattices.forEach((lattice, channel) => lattice.updateBatch([levels, channels[channel]], weights));
  }

  /** The values to bin, from the columns after the level. */
  protected channelsOf(columns: Float64Array[]): Float64Array[] {
    return columns;
  }

  protected smooth(binned: Binned): Values | null {
    const [{ min, max }] = binned.channels;
    return min === max ? null : this.fit({ ...binned, ...this.method });
  }

  protected abstract fit(moves: BinnedMoves): Values | null;
}
