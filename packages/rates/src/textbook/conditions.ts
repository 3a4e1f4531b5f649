import type { MomentConditions } from '@driftline/gmm';
import { type Nodes, totalOf } from '@driftline/kernel';
import { dot, effectiveCount } from '@driftline/numerics';
import { expectedMove } from '../features/least-squares.ts';
import { residualSquares } from './line.ts';

/** With d a move and l the move `lag` steps before it (0 if there was none), nodes of d, d·l, d²·l and d³·l. */
export type LaggedNodes = Nodes[];

export function lagProduct(moves: Float64Array, earlier: Float64Array, power: number): Float64Array {
  const products = earlier.slice();
  for (let done = 0; done < power; done++)
    for (let row = 0; row < moves.length; row++) products[row] *= moves[row];
  return products;
}

/** The values to bin for `LaggedNodes`, after the moves themselves. */
export function lagProducts(moves: Float64Array, earlier: Float64Array): Float64Array[] {
  return [1, 2, 3].map((power) => lagProduct(moves, earlier, power));
}

/** The correlation of two moves `lag` steps apart under a linear drift: −½e^(−β(τ−1)Δ)(1 − e^(−βΔ)). */
function moveCorrelation(slope: number, lag: number): number {
  return 0.5 * (1 + slope) ** (lag - 1) * slope;
}

/**
 * C1, E[k(x)·(d − (1 − e^(−βΔ))(α − x))] = 0 for each instrument k, stacked with C2, E[d·l − ρ·d²] = 0. Both are
 * polynomials in d and l, so the nodes give their mean and covariance at any parameters. An instrument is
 * the weight of a row at every node, and the parameters are a `Line`'s intercept and slope about `centre`.
 */
export function driftConditions(
  [moves, products, squareProducts, cubeProducts]: LaggedNodes,
  { instruments, lag, centre }: { instruments: Float64Array[]; lag: number; centre: number },
): MomentConditions {
  const { levels, sums, weight } = moves;
  const total = (nodes: Nodes, power: number): number => totalOf(nodes, power) / weight;
  // Of d·l and d², then of their squares and their product.
  const [product, square] = [total(products, 1), total(moves, 2)];
  const [productSquared, mixed, fourth] = [total(products, 2), total(cubeProducts, 1), total(moves, 4)];
  const terms = instruments.map((instrument) => {
    let [moved, rows, gaps] = [0, 0, 0];
    for (let node = 0; node < levels.length; node++) {
      moved += instrument[node] * sums[1][node];
      rows += instrument[node] * sums[0][node];
      gaps += instrument[node] * sums[0][node] * (levels[node] - centre);
    }
    return { moved, rows, gaps };
  });
  const [squares, crosses, scratch] = [0, 1, 2].map(() => new Float64Array(levels.length));
  const reaches = instruments.map((instrument) => ({
    from: Math.max(instrument.findIndex(Boolean), 0),
    to: instrument.findLastIndex(Boolean) + 1,
  }));

  return {
    count: effectiveCount(moves),
    mean: ([intercept, slope]) => [
      ...terms.map(({ moved, rows, gaps }) => (moved - intercept * rows - slope * gaps) / weight),
      product - moveCorrelation(slope, lag) * square,
    ],
    covariance([intercept, slope]) {
      const rho = moveCorrelation(slope, lag);
      const line = { centre, intercept, slope };
      // By node, with e the residual of C1: Σe², and Σe·(d·l − ρ·d²).
      for (let node = 0; node < levels.length; node++) {
        const expected = expectedMove(line, levels[node]);
        squares[node] = residualSquares(moves, node, expected);
        crosses[node] =
          squareProducts.sums[1][node] -
          rho * sums[3][node] -
          expected * (products.sums[1][node] - rho * sums[2][node]);
      }
      const lower = instruments.map((instrument, row) => {
        const { from, to } = reaches[row];
        for (let node = from; node < to; node++) scratch[node] = (instrument[node] * squares[node]) / weight;
        return reaches
          .slice(0, row + 1)
          .map((other, column) =>
            dotBetween(scratch, instruments[column], Math.max(from, other.from), Math.min(to, other.to)),
          );
      });
      const last = instruments.map((instrument) => dot(instrument, crosses) / weight);
      lower.push([...last, productSquared - 2 * rho * mixed + rho ** 2 * fourth]);
      return lower.map((_, row) =>
        lower.map((_, column) => lower[Math.max(row, column)][Math.min(row, column)]),
      );
    },
  };
}

/** The hot loop. */
function dotBetween(first: Float64Array, second: Float64Array, from: number, to: number): number {
  let sum = 0;
  for (let node = from; node < to; node++) sum += first[node] * second[node];
  return sum;
}
