import { isFailure } from '@driftline/core';
import { Lattice, LocalMean, Neighbourhood, type Nodes } from '@driftline/kernel';
import { lagProducts } from './conditions.ts';
import { type BinnedMoves, isSupported } from './figures.ts';
import { type Conditions, fitKernelGmm } from './kernel-gmm.ts';
import type { LaggedColumns } from './rows.ts';

/** Each fold fits on the rows up to one of these shares, and predicts those up to the next. */
const FOLDS = [0.5, 0.625, 0.75, 0.875, 1];

/**
 * The blend a, from 0 to 1, whose drift best predicts moves that came after those it was fitted on. A prediction is
 * linear in a, so least squares gives it directly. It is 1 if no fold can tell one blend from another, as under
 * a local line, which reproduces any linear drift.
 */
export function validateBlend(
  columns: LaggedColumns,
  whole: BinnedMoves,
  conditions: Conditions,
  weights?: Float64Array,
): number {
  if (whole.weighting === 'local-linear') return 1;
  const [levels, moves, earlier] = columns;
  const channels = [moves, ...lagProducts(moves, earlier)];
  const fold = (lattice: Lattice, channel: number, from: number, to: number): Nodes => {
    lattice.updateBatch(
      [levels.subarray(from, to), channels[channel].subarray(from, to)],
      weights?.subarray(from, to),
    );
    return lattice.read();
  };
  const cuts = FOLDS.map((share) => Math.floor(share * levels.length));
  const past = channels.map(() => new Lattice({ pages: 16 }));
  let [agreement, size] = [0, 0];
  for (let index = 0; index + 1 < cuts.length; index++) {
    const lagged = past.map((lattice, channel) => fold(lattice, channel, cuts[index - 1] ?? 0, cuts[index]));
    const fit = fitKernelGmm({ ...whole, channels: lagged }, conditions);
    if (isFailure(fit)) continue;
    const local = new LocalMean(new Neighbourhood(lagged[0], whole.smoothing), whole.weighting);
    const next = fold(new Lattice({ pages: 4 }), 0, cuts[index], cuts[index + 1]);
    next.levels.forEach((level, node) => {
      if (!local.centreOn(level) || !isSupported(local.near)) return;
      // What the whole line adds to Stanton's prediction: its change across the gap to the moves that were averaged.
      const gain = -fit.line.slope * local.meanGap();
      const [rows, moved] = [next.sums[0][node], next.sums[1][node]];
      agreement += gain * (moved - rows * local.mean(1));
      size += gain * gain * rows;
    });
  }
  return size > 0 ? Math.min(Math.max(agreement / size, 0), 1) : 1;
}
