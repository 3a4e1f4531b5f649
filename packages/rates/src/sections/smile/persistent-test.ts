import { dot, sumOf } from '@driftline/numerics';

/** The observations of y = b₀ + b₁·x + b₂·x² + error. */
export interface Observations {
  x: number[];
  y: number[];
  /** The variance of each one's own noise, relative to the others'. About 1. */
  noise: number[];
}

/** The error is noise plus an AR(1) with this coefficient, whose variance is `ratio` times the noise's. */
interface Errors {
  persistence: number;
  ratio: number;
}

const CANDIDATES: Errors[] = [
  { persistence: 0, ratio: 0 },
  ...[0.8, 0.9, 0.97].flatMap((persistence) => [0.3, 1, 3, 10].map((ratio) => ({ persistence, ratio }))),
  { persistence: 0.99, ratio: 30 },
];

/**
 * The p-value of the F-test that b₁ = b₂ = 0, by generalised least squares under errors that are an AR(1) plus
 * noise. Their shape is not known, so the p-values of a grid of shapes are averaged by restricted likelihood: the
 * likeliest alone lets the regressors take the credit for slow errors. Null if the regressors are collinear or the fit
 * is exact. O(rows).
 */
export function persistentTest(rows: Observations): number | null {
  const freedom = rows.y.length - 3;
  const [logLikelihoods, pValues]: number[][] = [[], []];
  for (const errors of CANDIDATES) {
    const fit = regress(rows, errors);
    if (!fit) return null;
    logLikelihoods.push(-(Math.log(fit.determinant) + freedom * Math.log(fit.residual)) / 2);
    pValues.push((fit.total / fit.residual) ** (-freedom / 2));
  }
  const best = Math.max(...logLikelihoods);
  const weights = logLikelihoods.map((each) => Math.exp(each - best));
  return dot(weights, pValues) / sumOf(weights);
}

interface Regression {
  /** Sums of squares: about the mean, and about the fit. */
  total: number;
  residual: number;
  /** That of the errors' covariance times that of the regressors' products. */
  determinant: number;
}

/** Generalised least squares: a Kalman filter whitens the columns (1, a = x, b = x², y) at once. */
function regress({ x, y, noise }: Observations, { persistence, ratio }: Errors): Regression | null {
  const shock = ratio * (1 - persistence * persistence);
  // Scalars, not arrays: this loop is most of the smile test's cost.
  // prettier-ignore
  let stateVariance = ratio, determinant = 1, state1 = 0, stateA = 0, stateB = 0, stateY = 0;
  // prettier-ignore
  let p11 = 0, p1a = 0, p1b = 0, p1y = 0, paa = 0, pab = 0, pay = 0, pbb = 0, pby = 0, pyy = 0;
  for (let row = 0; row < y.length; row++) {
    const variance = stateVariance + noise[row];
    const precision = 1 / variance;
    const gain = stateVariance * precision;
    const one = 1 - state1;
    const a = x[row] - stateA;
    const b = x[row] * x[row] - stateB;
    const e = y[row] - stateY;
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
    determinant *= variance;
    state1 = persistence * (state1 + gain * one);
    stateA = persistence * (stateA + gain * a);
    stateB = persistence * (stateB + gain * b);
    stateY = persistence * (stateY + gain * e);
    stateVariance = persistence * persistence * gain * noise[row] + shock;
  }
  // The constant is partialled out of the other columns, then the first regressor, then the second.
  const aa = paa - (p1a * p1a) / p11;
  const ab = pab - (p1a * p1b) / p11;
  const ay = pay - (p1a * p1y) / p11;
  const total = pyy - (p1y * p1y) / p11;
  const bb = pbb - (p1b * p1b) / p11 - (ab * ab) / aa;
  const by = pby - (p1b * p1y) / p11 - (ab * ay) / aa;
  const residual = total - (ay * ay) / aa - (by * by) / bb;
  if (!(aa > 1e-9 * paa && bb > 1e-9 * pbb && residual > 1e-9 * pyy)) return null;
  return { total, residual, determinant: determinant * p11 * aa * bb };
}
