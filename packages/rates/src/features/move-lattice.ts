import { Lattice, type Nodes } from '@driftline/kernel';
import { type Setup, type Statistic, feature } from '../section.ts';

/** A lattice fine enough for the symbol's settings. */
export function createLattice({ settings, halfLife }: Setup): Lattice {
  // A pinned bandwidth may be narrow. An exponential window never lets go of a level, so its range is all history's.
  const finer = settings.bandwidth !== undefined || halfLife !== undefined;
  return new Lattice({ pages: finer ? 256 : 64 });
}

/** One-step moves, binned by the level that they start from. */
export const moveLattice: Statistic<Lattice> = {
  name: 'moves',
  create: createLattice,
  fold: (lattice, { moves }) => lattice.updateBatch(moves.columns, moves.weights),
};

/** The nodes of `moveLattice`. */
export const moveNodes = feature(
  { statistics: () => [moveLattice], shapedBy: ({ bandwidth }) => ({ fineLattice: bandwidth && true }) },
  (context): Nodes => {
    return context.sums(moveLattice).read();
  },
);

/** The weight of the moves that are not zero. */
export function changesOf({ nonZero }: Nodes): number {
  let total = 0;
  for (let node = 0; node < nonZero.length; node++) total += nonZero[node];
  return total;
}
