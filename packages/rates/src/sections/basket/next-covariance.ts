import { dot, type Grid, quadraticForm, spectrumOf, transpose, type Vector } from '@driftline/numerics';
import { correlationOf, LEAST_OWN_SHARE, withRidge } from './ridge.ts';
import { type RunningCovariances, slowCovariance, usualCovariance } from './running-covariances.ts';
import { blockOf, type Triangle } from './triangle.ts';

/** The power of each fast mean's ratio in a shock's variance. The usual covariance has the rest. */
const FAST_POWER = 0.3;
/** A product of powers falls short of the mean by about this, for Gaussian moves at the fast half-lives. */
const GEOMETRIC_BIAS = 0.035;
/** The share of a weekday's own ratio that is believed, and the moves after which half of that is. */
const [WEEKDAY_SHARE, WEEKDAY_PRIOR] = [0.75, 20];
/** The share of the slower fast mean, as it is, in the result: it follows correlations that change. */
const RECENT_SHARE = 0.25;

export interface NextStep {
  /** The members to forecast, and the variance that rounding adds to each. */
  members: readonly number[];
  rounding: Vector;
  weekday: number;
  stretch: number;
}

/**
 * The variances and correlations of the next move. The usual covariance is written as A·A′, with A the symmetric root
 * of its correlations times the vols, so that each member has a shock of its own whatever their order. Each shock's
 * variance is then scaled by how large it has been lately and on this weekday. It costs O(n³).
 */
export function nextCovariance(
  covariances: RunningCovariances,
  { members, rounding, weekday, stretch }: NextStep,
): { variances: number[]; correlation: number[][] } {
  const usual = usualCovariance(covariances);
  const least = members.map((member, at) => rounding[at] + LEAST_OWN_SHARE * usual.mean[member][member]);
  const full = (triangle: Triangle, scale = 1): number[][] => {
    const block = blockOf(triangle, members);
    block.forEach((row, at) => (row[at] += least[at] / scale));
    return block;
  };
  const base = full(usual.mean);
  const { loadings, shocks } = symmetricRoot(base, correlationOf(withRidge(base, usual.weight)));

  const fast = covariances.fast.map(({ mean }) => full(mean));
  const today = covariances.slow[weekday];
  const anyDay = today && Object.keys(covariances.slow).length > 1 && full(slowCovariance(covariances).mean);
  const thisDay = anyDay && full(today.mean, covariances.scale);
  const scales = shocks.map((shock) => {
    // Against the sample and not against 1, or the ridge would be scaled away again.
    const expected = quadraticForm(base, shock);
    let scale = 1 + GEOMETRIC_BIAS / stretch;
    for (const recent of fast) scale *= (quadraticForm(recent, shock) / expected) ** FAST_POWER;
    if (!thisDay) return scale;
    const ratio = (covariances.scale * quadraticForm(thisDay, shock)) / quadraticForm(anyDay, shock);
    return scale * (1 + ((ratio - 1) * WEEKDAY_SHARE * today.weight) / (today.weight + WEEKDAY_PRIOR));
  });

  const next = fast[fast.length - 1];
  loadings.forEach((row, at) => {
    const weighted = row.map((loading, shock) => loading * scales[shock]);
    for (let other = 0; other <= at; other++)
      next[at][other] += (1 - RECENT_SHARE) * (dot(weighted, loadings[other]) - next[at][other]);
  });
  return { variances: next.map((row, at) => row[at]), correlation: correlationOf(next) };
}

/** The rows of A and of its inverse, for A = diag(vols)·√correlation. */
function symmetricRoot(covariance: Grid, correlation: Grid): { loadings: number[][]; shocks: number[][] } {
  const sds = covariance.map((row, at) => Math.sqrt(row[at]));
  const { values, vectors } = spectrumOf(correlation);
  const roots = values.map(Math.sqrt);
  const rows = transpose(vectors);
  return {
    loadings: rows.map((row, at) => {
      const weighted = row.map((entry, index) => entry * roots[index]);
      return rows.map((other) => sds[at] * dot(weighted, other));
    }),
    shocks: rows.map((row) => {
      const weighted = row.map((entry, index) => entry / roots[index]);
      return rows.map((other, at) => dot(weighted, other) / sds[at]);
    }),
  };
}
