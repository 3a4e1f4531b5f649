import { coarsen, levelSd, Neighbourhood } from '@driftline/kernel';
import { rowWeight, sumOf } from '@driftline/numerics';
import { expectedMove, fitLine, type Line } from '../features/least-squares.ts';
import type { BinnedMoves } from './figures.ts';
import { residualSquares } from './line.ts';

/** Aït-Sahalia's two steps: least squares, then again with each move weighed by 1/σ̂² at its level. */
export function fglsLine({ channels: [fine], smoothing }: BinnedMoves): Line | null {
  // Smoothing at every node costs nodes², so use no more of them than the bandwidth and the slope need.
  const spacing = Math.min(smoothing.bandwidth * smoothing.kernel.sd, levelSd(fine)) / 32;
  const nodes = coarsen(fine, spacing);
  const plain = fitLine(nodes);
  if (!plain) return null;
  const squares = nodes.levels.map((level, node) => residualSquares(nodes, node, expectedMove(plain, level)));
  const pooled = sumOf(squares) / nodes.weight;
  if (!(pooled > 1e-12 * plain.intercept ** 2)) return plain;

  // One more row, of the pooled variance, keeps a lone move or a run of unchanged quotes from taking all the weight.
  const extraRow = smoothing.kernel.at(0) * rowWeight(nodes);
  const near = new Neighbourhood(nodes, smoothing);
  const precisions = nodes.levels.map((level) => {
    const { first, end, weights, mass } = near.centreOn(level);
    let total = extraRow * pooled;
    for (let node = first; node < end; node++) total += weights[node] * squares[node];
    return (pooled * (mass + extraRow)) / total;
  });
  return fitLine(nodes, precisions);
}
