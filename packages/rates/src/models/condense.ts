import { inverse, Matrix } from 'ml-matrix';

/** Levels, lowest first, with the sums Σw·dᵖ of their moves at `sums[p][index]`. */
export interface Points {
  levels: ArrayLike<number>;
  sums: readonly ArrayLike<number>[];
}

/** Chebyshev points on [−1, 1]. Seven are exact to degree 6, which v²x² has under a linear drift. */
const ABSCISSAE = [-1, -Math.sqrt(0.75), -0.5, 0, 0.5, Math.sqrt(0.75), 1];
/** Row i holds the coefficients of the polynomial that is 1 at point i and 0 at the others. */
let lagrange: number[][] | undefined;

/**
 * A dozen or two points that give the same Σ f(x)·dᵖ as a thousand, for any smooth f: exactly for polynomials, and to
 * about 1e-5 for powers and logs. Each run of points is replaced by seven with the same first moments. Runs stay
 * within a factor of two in level, since powers bend near zero, and within a few `spread`s where most of the rows are.
 */
export function condense({ levels, sums }: Points, centre: number, spread: number): Points {
  const points = { levels: [] as number[], sums: sums.map((): number[] => []) };
  for (let from = 0, to = 1; from < levels.length; from = to++) {
    const first = levels[from];
    const width = Math.min(
      first > 0 ? first : -first / 2,
      Math.max(8 * spread, Math.abs(first - centre) / 2),
    );
    while (to < levels.length && levels[to] <= first + width) to++;
    if (to - from > ABSCISSAE.length) {
      addRun(points, { levels, sums }, from, to);
      continue;
    }
    for (let index = from; index < to; index++) {
      points.levels.push(levels[index]);
      sums.forEach((byPoint, power) => points.sums[power].push(byPoint[index]));
    }
  }
  return points;
}

function addRun(
  into: { levels: number[]; sums: number[][] },
  source: Points,
  from: number,
  to: number,
): void {
  const half = (source.levels[to - 1] - source.levels[from]) / 2;
  const middle = source.levels[from] + half;
  const byPower = source.sums.map((_, power) => momentsOf(source, power, { from, to, middle, half }));
  lagrange ??= inverse(
    new Matrix(ABSCISSAE.map((_, degree) => ABSCISSAE.map((t) => t ** degree))),
  ).to2DArray();
  lagrange.forEach((coefficients, point) => {
    into.levels.push(source.levels[from] + half * (1 + ABSCISSAE[point]));
    for (let power = 0; power < byPower.length; power++) {
      const moments = byPower[power];
      into.sums[power].push(
        coefficients.reduce((sum, coefficient, degree) => sum + coefficient * moments[degree], 0),
      );
    }
  });
}

/** Σ tᵏ·(Σw·dᵖ) for k = 0 … 6, with t the level scaled to [−1, 1]. The hot loop: it allocates nothing. */
function momentsOf(
  { levels, sums }: Points,
  power: number,
  { from, to, middle, half }: { from: number; to: number; middle: number; half: number },
): number[] {
  const byPoint = sums[power];
  const scale = 1 / half;
  // prettier-ignore
  let m0 = 0, m1 = 0, m2 = 0, m3 = 0, m4 = 0, m5 = 0, m6 = 0;
  for (let index = from; index < to; index++) {
    const t = (levels[index] - middle) * scale;
    let term = byPoint[index];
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
