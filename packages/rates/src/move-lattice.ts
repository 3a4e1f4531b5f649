import { Lattice, type Nodes } from '@driftline/kernel';
import type { Context, Setup, Statistic } from './section.ts';

/** A lattice fine enough for the symbol's settings. */
export function createLattice({ settings, halfLife }: Setup): Lattice {
  if (typeof settings.bandwidth === 'number') return new Lattice({ finest: settings.bandwidth / 64, pages: 512 });
  // An exponential window never lets go of a level, so its range is all history's.
  return new Lattice({ pages: halfLife === undefined ? 64 : 256 });
}

/** One-step moves, binned by the level that they start from. */
export const moveLattice: Statistic<Lattice> = {
  name: 'moves',
  create: createLattice,
  fold: (lattice, { moves }) => lattice.updateBatch(moves.columns, moves.weights),
};

/** The nodes of `moveLattice`. Ask through `context.shared`. */
export function moveNodes(context: Context): Nodes {
  return context.sums(moveLattice).read();
}
