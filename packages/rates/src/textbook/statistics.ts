import type { Lattice } from '@driftline/kernel';
import { moveRegression } from '../dynamics/regression.ts';
import { createLattice, moveLattice } from '../move-lattice.ts';
import { movesOf } from '../path.ts';
import type { Setup, Statistic } from '../section.ts';
import type { RateSettings } from '../settings.ts';
import { lagProduct } from './conditions.ts';
import { earlierMoves } from './rows.ts';

/** The moves over 1 step, 2 steps and so on, up to the order of Stanton's estimator. */
export function stantonLattices({ stantonOrder = 1 }: RateSettings): Statistic<Lattice>[] {
  const longer = [2, 3].map((steps): Statistic<Lattice> => ({
    name: `moves-over-${steps}`,
    lookback: steps,
    create: createLattice,
    fold(lattice, { path, from }) {
      const { columns, weights } = movesOf(path, from, steps);
      lattice.updateBatch(columns, weights);
    },
  }));
  return [moveLattice, ...longer].slice(0, stantonOrder);
}

/** The lattices of `LaggedNodes`. They hold the same levels, so their nodes line up. */
export function laggedLattices({ momentLag }: RateSettings): Statistic<Lattice>[] {
  const products = [1, 2, 3].map((power): Statistic<Lattice> => ({
    name: `lag-products-${power}`,
    lookback: momentLag + 1,
    create: createLattice,
    fold(
      lattice,
      {
        path,
        from,
        moves: {
          columns: [levels, moves],
          weights,
        },
      },
    ) {
      lattice.updateBatch([levels, lagProduct(moves, earlierMoves(path, from, momentLag), power)], weights);
    },
  }));
  return [moveLattice, ...products];
}

export function textbookStatistics({ settings }: Setup): Statistic[] {
  return [
    moveRegression,
    ...stantonLattices(settings),
    ...(settings.drift === 'kernel-gmm' ? laggedLattices(settings) : []),
  ];
}
