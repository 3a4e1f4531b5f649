import type { Nodes } from '@driftline/kernel';
import { countBelow, dot } from '@driftline/numerics';

/** Levels, lowest first, with the sums Σw·dᵖ of their moves at `sums[p][index]`. */
export type Points = Pick<Nodes, 'levels' | 'sums'>;

/** Chebyshev points on [−1, 1]. Seven are exact to degree 6, which v²x² has under a linear drift. */
const ABSCISSAE = [-1, -Math.sqrt(0.75), -0.5, 0, 0.5, Math.sqrt(0.75), 1];

/** Row i holds the coefficients of the polynomial that is 1 at point i and 0 at the others, lowest degree first. */
const LAGRANGE = ABSCISSAE.map((own) =>
  ABSCISSAE.filter((other) => other !== own).reduce(
    (product, root) =>
      [...product, 0].map((term, at) => ((product[at - 1] ?? 0) - root * term) / (own - root)),
    [1],
  ),
);

/**
 * A dozen or two points that give the same Σ f(x)·dᵖ as a thousand, for any smooth f: exactly for polynomials, and to
 * about 1e-5 for powers and logs. Each run of points is replaced by seven with the same first moments.
 */
export function condense(nodes: Nodes): Points {
  const { levels, sums } = nodes;
  const runs = runsOf(nodes);
  const size = runs.reduce((sum, { from, to }) => sum + Math.min(to - from, ABSCISSAE.length), 0);
  // One buffer for the levels and all the sums, because allocating is slow.
  const few = new Float64Array(size * (1 + sums.length));
  let used = 0;
  for (const column of [levels, ...sums]) {
    for (const { from, to } of runs) {
      if (to - from <= ABSCISSAE.length) {
        for (let index = from; index < to; index++) few[used++] = column[index];
      } else if (column === levels) {
        for (const t of ABSCISSAE)
          few[used++] = levels[from] + ((levels[to - 1] - levels[from]) / 2) * (1 + t);
      } else {
        const moments = momentsOf(levels, column, from, to);
        for (const coefficients of LAGRANGE) few[used++] = dot(coefficients, moments);
      }
    }
  }
  const columnAt = (place: number): Float64Array => few.subarray(place * size, (place + 1) * size);
  return { levels: columnAt(0), sums: sums.map((_, power) => columnAt(1 + power)) };
}

/** Runs stay within a factor of two in level, since powers bend near zero, and within 8 sds where most rows are. */
function runsOf(nodes: Nodes): { from: number; to: number }[] {
  const { levels } = nodes;
  const { mean, sd } = levelMoments(nodes);
  const runs = [];
  for (let from = 0, to; from < levels.length; from = to) {
    const first = levels[from];
    const width = Math.min(first > 0 ? first : -first / 2, Math.max(8 * sd, Math.abs(first - mean) / 2));
    // A node often lies exactly at the end, and rounding must not decide its side.
    to = Math.max(countBelow(levels, first + width * (1 + 1e-9)), from + 1);
    runs.push({ from, to });
  }
  return runs;
}

/** The levels' mean and standard deviation, from sums about the middle node. */
function levelMoments({ levels, sums: [weights], weight }: Nodes): { mean: number; sd: number } {
  const origin = levels[levels.length >> 1];
  // prettier-ignore
  let total = 0, squares = 0;
  for (let node = 0; node < levels.length; node++) {
    const x = levels[node] - origin;
    total += weights[node] * x;
    squares += weights[node] * x * x;
  }
  const shift = total / weight;
  return { mean: origin + shift, sd: Math.sqrt(Math.max(squares / weight - shift * shift, 0)) };
}

/** Σ tᵏ·value for k = 0 … 6, with t the level scaled to [−1, 1]. The hot loop: it allocates nothing. */
function momentsOf(levels: Float64Array, values: Float64Array, from: number, to: number): number[] {
  const first = levels[from];
  const scale = 2 / (levels[to - 1] - first);
  // prettier-ignore
  let m0 = 0, m1 = 0, m2 = 0, m3 = 0, m4 = 0, m5 = 0, m6 = 0;
  for (let index = from; index < to; index++) {
    const t = (levels[index] - first) * scale - 1;
    let term = values[index];
    m0 += term;
    m1 += term *= t;
    m2 += term *= t;
    m3 += term *= t;
    m4 += term *= t;
    m5 += term *= t;
    m6 += term * t;
  }
  return [m0, m1, m2, m3, m4, m5, m6];
}
