import { dot } from '@driftline/numerics';
import type { MoveSummary, Points } from './move-summary.ts';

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
 * about 1e-5 for powers and logs. Each run of points is replaced by seven with the same first moments. Runs stay
 * within a factor of two in level, since powers bend near zero, and within a few `spread`s where most of the rows are.
 */
export function condense({ points: { levels, sums }, level, spread }: MoveSummary): Points {
  const few = { levels: [] as number[], sums: sums.map((): number[] => []) };
  for (let from = 0, to = 1; from < levels.length; from = to++) {
    const first = levels[from];
    const width = Math.min(first > 0 ? first : -first / 2, Math.max(8 * spread, Math.abs(first - level) / 2));
    while (to < levels.length && levels[to] <= first + width) to++;
    if (to - from > ABSCISSAE.length) {
      for (const t of ABSCISSAE) few.levels.push(first + ((levels[to - 1] - first) / 2) * (1 + t));
      sums.forEach((byPoint, power) => {
        const moments = momentsOf(levels, byPoint, from, to);
        for (const coefficients of LAGRANGE) few.sums[power].push(dot(coefficients, moments));
      });
      continue;
    }
    for (let index = from; index < to; index++) {
      few.levels.push(levels[index]);
      sums.forEach((byPoint, power) => few.sums[power].push(byPoint[index]));
    }
  }
  return few;
}

/** Σ tᵏ·value for k = 0 … 6, with t the level scaled to [−1, 1]. The hot loop: it allocates nothing. */
function momentsOf(levels: ArrayLike<number>, values: ArrayLike<number>, from: number, to: number): number[] {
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
