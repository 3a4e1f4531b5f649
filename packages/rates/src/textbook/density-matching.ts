import {
  coarsen,
  density,
  levelSd,
  LocalMean,
  Neighbourhood,
  type Nodes,
  type Smoothing,
} from '@driftline/kernel';
import { effectiveCount } from '@driftline/numerics';
import { expectedMove, fitLine, type Line } from '../features/least-squares.ts';
import { asVol, type BinnedMoves, type Curve, type PointCurve, whereSupported } from './figures.ts';
import { residualSquares } from './line.ts';

/** Cells to a kernel standard deviation. Fewer, down to one, are laid where that would take over `MOST_CELLS`. */
const CELLS_PER_SD = 8;
const MOST_CELLS = 4096;

/** A variance matched to the density, as it comes out, and its root where it is not negative. */
export interface Matched {
  variance: (number | null)[];
  vol: Curve;
}

/** `drift` is μ̂, per year. */
export function matchedTo(drift: PointCurve, moves: BinnedMoves): Matched {
  const variances = whereSupported(matchedVariance(drift, moves), moves);
  return { variance: variances.map((point) => point?.value ?? null), vol: variances.map(asVol) };
}

/**
 * The variance σ²(y) = (2/π̂(y))·∫^y μ̂π̂ at which a drift keeps the observed density stationary. It can be negative.
 * π̂ uses the boundary kernel near the smoothing's edges.
 */
function matchedVariance(
  drift: PointCurve,
  { channels: [nodes], smoothing, stepsPerYear }: BinnedMoves,
): PointCurve {
  const plain = fitLine(nodes);
  if (!plain) return () => null;
  const { middles, widths } = cellsOf(nodes, smoothing);
  const masses = density(nodes, smoothing, middles).map((height, cell) => height * widths[cell]);
  const integralOf = (curve: (level: number) => number): ((level: number) => number) => {
    const parts = middles.map((middle, cell) => masses[cell] && masses[cell] * curve(middle));
    const shareBelow = (level: number, cell: number): number =>
      Math.min(Math.max((level - middles[cell]) / widths[cell] + 0.5, 0), 1);
    return (level) => parts.reduce((sum, part, cell) => sum + part * shareBelow(level, cell), 0);
  };
  const flow = integralOf((level) => drift(level)?.value ?? 0);
  const plainFlow = integralOf((level) => expectedMove(plain, level) * stepsPerYear);
  // An error needs few nodes, and is summed over all of them at each level.
  const coarse = coarsen(nodes, (smoothing.kernel.sd * Math.min(smoothing.bandwidth, levelSd(nodes))) / 4);
  const local = new LocalMean(new Neighbourhood(nodes, smoothing), 'local-constant');

  return (level) => {
    const [height] = density(nodes, smoothing, [level]);
    if (!(height > 0 && middles.length > 0 && local.centreOn(level) && drift(level))) return null;
    const integral = flow(level);
    // Another drift than least squares adds noise of its own, of about the size of their difference.
    const error = Math.hypot(flowError(coarse, plain, level) * stepsPerYear, integral - plainFlow(level));
    const se = Math.hypot((2 * error) / height, local.withError(2).se * stepsPerYear);
    return { value: (2 * integral) / height, se };
  };
}

/** Cells for the midpoint rule, over the stretches where the density is not zero. None if too many are needed. */
function cellsOf(
  { levels }: Nodes,
  { kernel, bandwidth, edges }: Smoothing,
): { middles: number[]; widths: number[] } {
  const reach = kernel.reach * bandwidth;
  const stretches: { from: number; to: number }[] = [];
  for (const level of levels) {
    const from = Math.max(level - reach, edges?.lower ?? -Infinity);
    const to = Math.min(level + reach, edges?.upper ?? Infinity);
    const last = stretches.at(-1);
    if (last && from <= last.to) last.to = to;
    else if (from < to) stretches.push({ from, to });
  }
  const sd = kernel.sd * bandwidth;
  const length = stretches.reduce((sum, { from, to }) => sum + to - from, 0);
  const widest = Math.max(sd / CELLS_PER_SD, length / MOST_CELLS);
  const cells = (widest > sd ? [] : stretches).flatMap(({ from, to }) => {
    const count = Math.ceil((to - from) / widest - 1e-6);
    const width = (to - from) / count;
    return Array.from({ length: count }, (_, cell) => ({ middle: from + (cell + 0.5) * width, width }));
  });
  return { middles: cells.map(({ middle }) => middle), widths: cells.map(({ width }) => width) };
}

/**
 * The standard error of ∫^y μ̂π̂ per step, under least squares. By Tanaka's formula the moves from below y add up to
 * the wanted σ²π/2, plus the net change in min(r, y). The line misses the part of their shocks that it cannot
 * express, and that net change has twice the variance of min(r, y).
 */
function flowError(nodes: Nodes, plain: Line, level: number): number {
  const { levels, sums, weight } = nodes;
  const meanOf = (term: (x: number) => number): number =>
    levels.reduce((sum, x, node) => sum + sums[0][node] * term(x), 0) / weight;
  const below = (x: number): number => (x < level ? 1 : 0);
  const share = meanOf(below);
  const slope = meanOf((x) => below(x) * (x - plain.centre)) / meanOf((x) => (x - plain.centre) ** 2);
  const shocks = levels.reduce((sum, x, node) => {
    const missed = below(x) - share - slope * (x - plain.centre);
    return sum + missed ** 2 * residualSquares(nodes, node, expectedMove(plain, x));
  }, 0);
  const capped = meanOf((x) => Math.min(x - level, 0));
  const ends = 2 * meanOf((x) => (Math.min(x - level, 0) - capped) ** 2);
  const count = effectiveCount(nodes);
  return Math.sqrt(shocks / weight / count + ends / count ** 2);
}
