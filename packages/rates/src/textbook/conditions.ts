import type { MomentConditions } from '@driftline/gmm';
import { type LocalMean, type Nodes, totalOf } from '@driftline/kernel';
import { diagonal, dot, effectiveCount, type Vector, zeros } from '@driftline/numerics';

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

/** The weight of a row at each node from `first` up to `end`. It is 0 elsewhere. */
export type Instrument = Pick<LocalMean, 'weights' | 'first' | 'end'>;

/**
 * C1, E[k(x)·(d − (1 − e^(−βΔ))(α − x))] = 0 for each instrument k, stacked with C2, E[d·l − ρ·d²] = 0. The parameters
 * are a `Line`'s intercept and slope about `centre`. Both conditions are polynomials in d, l and the level, so the nodes
 * are summed once, in O(instruments² · nodes), and their mean and covariance then cost O(instruments²).
 */
export function driftConditions(
  channels: LaggedNodes,
  { instruments, lag, centre }: { instruments: Instrument[]; lag: number; centre: number },
): MomentConditions {
  const [moves, products, , cubeProducts] = channels;
  const total = (nodes: Nodes, power: number): number => totalOf(nodes, power) / moves.weight;
  // Of d·l and d², then of their squares and their product.
  const [product, square] = [total(products, 1), total(moves, 2)];
  const [productSquared, mixed, fourth] = [total(products, 2), total(cubeProducts, 1), total(moves, 4)];
  const singles = instruments.map((instrument) => residualSums(channels, instrument, centre));
  const pairs = instruments.map((instrument, row) =>
    instruments.slice(0, row + 1).map((other) => squaredResidualSum(moves, instrument, other, centre)),
  );
  const last = instruments.length;

  return {
    count: effectiveCount(moves),
    mean([intercept, slope]) {
      const mean = zeros(last + 1);
      for (let row = 0; row < last; row++) mean[row] = lineAt(singles[row].plain, intercept, slope);
      mean[last] = product - moveCorrelation(slope, lag) * square;
      return mean;
    },
    covariance([intercept, slope]) {
      const rho = moveCorrelation(slope, lag);
      const terms = [1, -2 * intercept, -2 * slope, intercept ** 2, 2 * intercept * slope, slope ** 2];
      const covariance = diagonal(zeros(last + 1));
      for (let row = 0; row < last; row++) {
        for (let column = 0; column <= row; column++)
          covariance[row][column] = covariance[column][row] = dot(terms, pairs[row][column]);
        const { byProduct, bySquare } = singles[row];
        covariance[row][last] = covariance[last][row] =
          lineAt(byProduct, intercept, slope) - rho * lineAt(bySquare, intercept, slope);
      }
      covariance[last][last] = productSquared - 2 * rho * mixed + rho ** 2 * fourth;
      return covariance;
    },
  };
}

/** The mean of f·e, where e = d − intercept − slope·x, from those of f·d, f and f·x. */
function lineAt(means: Vector, intercept: number, slope: number): number {
  return means[0] - intercept * means[1] - slope * means[2];
}

/** The means for `lineAt` of f = k, k·d·l and k·d², with x = level − centre. A hot loop. */
function residualSums(
  [moves, products, squareProducts]: LaggedNodes,
  { weights, first, end }: Instrument,
  centre: number,
): Record<'plain' | 'byProduct' | 'bySquare', Vector> {
  const { levels, weight } = moves;
  const [rows, firsts, squares, cubes] = moves.sums;
  const [lagged, squareLagged] = [products.sums[1], squareProducts.sums[1]];
  // prettier-ignore
  let d = 0, one = 0, x = 0, ddl = 0, dl = 0, dlx = 0, ddd = 0, dd = 0, ddx = 0;
  for (let node = first; node < end; node++) {
    const k = weights[node];
    const kx = k * (levels[node] - centre);
    d += k * firsts[node];
    one += k * rows[node];
    x += kx * rows[node];
    ddl += k * squareLagged[node];
    dl += k * lagged[node];
    dlx += kx * lagged[node];
    ddd += k * cubes[node];
    dd += k * squares[node];
    ddx += kx * squares[node];
  }
  return {
    plain: [d / weight, one / weight, x / weight],
    byProduct: [ddl / weight, dl / weight, dlx / weight],
    bySquare: [ddd / weight, dd / weight, ddx / weight],
  };
}

/** Under the product of two instruments, the means of the terms of e²: d², d, d·x, 1, x and x². The hottest loop. */
function squaredResidualSum(moves: Nodes, left: Instrument, right: Instrument, centre: number): Vector {
  const { levels, weight } = moves;
  const { 0: rows, 1: firsts, 2: squares } = moves.sums;
  const end = Math.min(left.end, right.end);
  // prettier-ignore
  let dd = 0, d = 0, dx = 0, one = 0, x = 0, xx = 0;
  for (let node = Math.max(left.first, right.first); node < end; node++) {
    const k = left.weights[node] * right.weights[node];
    const gap = levels[node] - centre;
    const moved = k * firsts[node];
    const counted = k * rows[node];
    dd += k * squares[node];
    d += moved;
    dx += moved * gap;
    one += counted;
    x += counted * gap;
    xx += counted * gap * gap;
  }
  return [dd / weight, d / weight, dx / weight, one / weight, x / weight, xx / weight];
}
