import type { Lattice } from '@driftline/kernel';
import { createLattice, moveLattice } from '../../features/move-lattice.ts';
import { movesOf } from '../../path.ts';
import type { Setup, Statistic } from '../../section.ts';
import type { RateSettings } from '../../settings.ts';
import { lagProduct } from '../../textbook/conditions.ts';
import { earlierMoves } from '../../textbook/rows.ts';

// Lattices that are read together are stored together, the plain one included: if they are added to a running group,
// they must all hold the same rows.

/** The moves over 1 step, 2 steps and so on, up to the order of Stanton's estimator. */
export function stantonLattices({ stantonOrder = 1 }: RateSettings): Statistic<Lattice>[] {
  if (stantonOrder === 1) return [moveLattice];
  return [1, 2, 3].slice(0, stantonOrder).map((steps): Statistic<Lattice> => ({
    name: `moves-over-${steps}:${stantonOrder}`,
    lookback: steps,
    create: createLattice,
    fold(lattice, { path, from }) {
      const { columns, weights } = movesOf(path, from, steps);
      lattice.updateBatch(columns, weights);
    },
  }));
}

/** The lattices of `LaggedNodes`. They hold the same levels, so their nodes line up. */
export function laggedLattices({ momentLag }: RateSettings): Statistic<Lattice>[] {
  return [0, 1, 2, 3].map((power): Statistic<Lattice> => ({
    name: `lag-products-${power}:${momentLag}`,
    lookback: momentLag + 1,
    create: createLattice,
    fold(lattice, { path, from, moves: { columns, weights } }) {
      const [levels, moves] = columns;
      const values = power ? lagProduct(moves, earlierMoves(path, from, momentLag), power) : moves;
      lattice.updateBatch([levels, values], weights);
    },
  }));
}

export function textbookStatistics({ settings }: Setup): Statistic[] {
  return [...stantonLattices(settings), ...(settings.drift === 'kernel-gmm' ? laggedLattices(settings) : [])];
}
