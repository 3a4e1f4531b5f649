import { CholeskyDecomposition, Matrix } from 'ml-matrix';

/** One observation of y = b₀ + b₁·first + b₂·second + error. */
export interface Row {
  first: number;
  second: number;
  y: number;
  /** The variance of its own noise, relative to other rows'. About 1. */
  noise: number;
}

/** The error is noise plus an AR(1) with this coefficient, whose variance is `ratio` times the noise's. */
interface Errors {
  persistence: number;
  ratio: number;
}

const CANDIDATES: Errors[] = [
  { persistence: 0, ratio: 0 },
  ...[0.5, 0.8, 0.95].flatMap((persistence) => [0.15, 0.5, 1.5, 6].map((ratio) => ({ persistence, ratio }))),
  ...[3, 30].map((ratio) => ({ persistence: 0.99, ratio })),
];

/**
 * The p-value of the F-test that b₁ = b₂ = 0, by generalised least squares under errors that are an AR(1) plus
 * noise. Their shape is chosen from a fixed grid by restricted maximum likelihood. Null if the regressors are
 * collinear or the fit is exact. O(rows).
 */
export function persistentTest(rows: Row[]): number | null {
  const freedom = rows.length - 3;
  let least = Infinity;
  let pValue: number | null = null;
  for (const errors of CANDIDATES) {
    const { products, logDeterminant } = whiten(rows, errors);
    const root = new CholeskyDecomposition(products).lowerTriangularMatrix;
    const pivots = root.diag();
    if (!pivots.every((pivot, column) => pivot * pivot > 1e-9 * products.get(column, column))) return null;
    // The root's last row is y in an orthonormal basis: the constant, the two regressors, the residual.
    const [, first, second, residual] = root.getRow(3);
    const score =
      logDeterminant + 2 * Math.log(pivots[0] * pivots[1] * pivots[2]) + 2 * freedom * Math.log(residual);
    if (score >= least) continue;
    least = score;
    pValue = (1 + (first ** 2 + second ** 2) / residual ** 2) ** (-freedom / 2);
  }
  return pValue;
}

/** A Kalman filter run on the columns (1, first, second, y) at once: the products of their scaled innovations. */
function whiten(rows: Row[], { persistence, ratio }: Errors): { products: Matrix; logDeterminant: number } {
  const shock = ratio * (1 - persistence * persistence);
  // Scalars, not arrays: this loop is most of the smile test's cost.
  let [stateVariance, determinant, state1, stateA, stateB, stateY] = [ratio, 1, 0, 0, 0, 0];
  let [p11, p1a, p1b, p1y, paa, pab, pay, pbb, pby, pyy] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
  for (const { first, second, y, noise } of rows) {
    const precision = 1 / (stateVariance + noise);
    const gain = stateVariance * precision;
    const one = 1 - state1;
    const a = first - stateA;
    const b = second - stateB;
    const e = y - stateY;
    p11 += precision * one * one;
    p1a += precision * one * a;
    p1b += precision * one * b;
    p1y += precision * one * e;
    paa += precision * a * a;
    pab += precision * a * b;
    pay += precision * a * e;
    pbb += precision * b * b;
    pby += precision * b * e;
    pyy += precision * e * e;
    determinant *= stateVariance + noise;
    state1 = persistence * (state1 + gain * one);
    stateA = persistence * (stateA + gain * a);
    stateB = persistence * (stateB + gain * b);
    stateY = persistence * (stateY + gain * e);
    stateVariance = persistence * persistence * gain * noise + shock;
  }
  const products = new Matrix([
    [p11, p1a, p1b, p1y],
    [p1a, paa, pab, pay],
    [p1b, pab, pbb, pby],
    [p1y, pay, pby, pyy],
  ]);
  return { products, logDeterminant: Math.log(determinant) };
}
