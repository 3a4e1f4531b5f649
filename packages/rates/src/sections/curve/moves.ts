import { hasSpread, type Lattice, meanSquare, type Nodes } from '@driftline/kernel';
import { quoteNoise } from '../../features/quote-noise.ts';
import { createLattice, moveNodes } from '../../features/move-lattice.ts';
import { type Moves, movesOf, type Path } from '../../path.ts';
import { type Setup, type Statistic, feature } from '../../section.ts';
import { type Block, TimeBlocks } from '../../features/time-blocks.ts';

/** The moves that the default curves and the smile are fitted to. */
export interface CurveMoves {
  nodes: Nodes;
  blocks: Block[];
  /** The steps that each move spans. Longer moves overlap. */
  steps: number;
  /** The part of a move's mean square that is quote noise. */
  noise: number;
}

/** Exponential weights have the effective count of about this many half-lives. */
export const HALF_LIVES = 3;
/** The shorter a block, the better its opening level stands for the rest. With half as many the smile test loses power. */
const MOST_BLOCKS = 256;
/** Shares of a move's square that are noise: above the first a longer horizon is tried, above the second none will do. */
const [ENOUGH_SIGNAL, TOO_NOISY] = [0.5, 0.85];

function blocksOver(steps: number): Statistic<TimeBlocks> {
  return {
    name: `moveBlocks${steps}`,
    lookback: steps,
    create: ({ step, halfLife = Infinity }) =>
      new TimeBlocks(Math.max(8, 4 * steps) * step, HALF_LIVES * halfLife, MOST_BLOCKS),
    fold: (blocks, { path, from }) => blocks.add(path, from, steps),
  };
}

/**
 * `steps`-step moves, each with the level `steps` before it starts. The quote that a move starts from will not do:
 * its noise is in the move too, and would pass for reversion.
 */
function movesAfterLevel(path: Path, from: number, steps: number): Moves {
  const moves = movesOf(path, from, 2 * steps);
  const [, sizes] = moves.columns;
  const { rate, run } = path;
  for (let end = Math.max(from, 2 * steps), move = 0; end < rate.length; end++)
    if (run[end] >= 2 * steps) sizes[move++] = rate[end] - rate[end - steps];
  return moves;
}

function latticeOver(steps: number): Statistic<Lattice> {
  return {
    name: `laterMoves${steps}`,
    lookback: 2 * steps,
    create: createLattice,
    fold(lattice, { path, from }) {
      const { columns, weights } = movesAfterLevel(path, from, steps);
      lattice.updateBatch(columns, weights);
    },
  };
}

export const oneStepBlocks = blocksOver(1);
const horizons = [4, 16, 64].map((steps) => ({
  steps,
  lattice: latticeOver(steps),
  blocks: blocksOver(steps),
}));

function statistics({ intraday }: Setup): Statistic[] {
  return [oneStepBlocks, ...(intraday ? horizons.flatMap(({ lattice, blocks }) => [lattice, blocks]) : [])];
}

/** One-step moves, or under quote noise the shortest that rise above it; null if none do. */
export const curveMoves = feature(
  { needs: () => [moveNodes, quoteNoise], statistics },
  (context): CurveMoves | null => {
    const found = context.shared(quoteNoise);
    if (!found)
      return {
        nodes: context.shared(moveNodes),
        blocks: context.sums(oneStepBlocks).blocks,
        steps: 1,
        noise: 0,
      };
    const noise = 2 * found.variance;
    const shareAt = (steps: number): number => noise / (noise + steps * found.stepVariance);
    const { steps, lattice, blocks } =
      horizons.find((each) => 2 * each.steps >= found.steps && shareAt(each.steps) <= ENOUGH_SIGNAL) ??
      horizons[horizons.length - 1];
    const nodes = context.sums(lattice).read();
    if (!(shareAt(steps) <= TOO_NOISY && noise <= TOO_NOISY * meanSquare(nodes) && hasSpread(nodes)))
      return null;
    return { nodes, blocks: context.sums(blocks).blocks, steps, noise };
  },
);
