import { type Grid, spectrumOf, standardErrors, transpose, type Vector } from '@driftline/numerics';
import { correlationOf, LEAST_OWN_SHARE, withRidge } from './ridge.ts';
import {
  type RunningCovariances,
  type RunningMean,
  slowCovariance,
  usualCovariance,
} from './running-covariances.ts';
import { blend, blockOf, gramOf, indexOf, partOf, type Triangle, varianceAlong } from './triangle.ts';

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
  const least = members.map(
    (member, at) => rounding[at] + LEAST_OWN_SHARE * usual.mean[indexOf(member, member)],
  );
  const partFor = ({ mean }: RunningMean, scale = 1): Triangle => partOf(mean, members, least, scale);
  const all = [...members.keys()];
  const base = partFor(usual);
  const { loadings, shocks } = symmetricRoot(blockOf(base, all), usual.weight);

  const fast = covariances.fast.map((running) => partFor(running));
  const today = covariances.slow[weekday];
  const days = today &&
    Object.keys(covariances.slow).length > 1 && {
      any: partFor(slowCovariance(covariances)),
      same: partFor(today, covariances.scale),
    };
  const scales = shocks.map((shock) => {
    // Against the sample and not against 1, or the ridge would be scaled away again.
    const expected = varianceAlong(base, shock);
    let ratios = 1;
    for (const recent of fast) ratios *= varianceAlong(recent, shock) / expected;
    const scale = (1 + GEOMETRIC_BIAS / stretch) * ratios ** FAST_POWER;
    if (!days) return scale;
    const ratio = varianceAlong(days.same, shock) / varianceAlong(days.any, shock);
    return scale * (1 + ((ratio - 1) * WEEKDAY_SHARE * today.weight) / (today.weight + WEEKDAY_PRIOR));
  });

  const next = gramOf(loadings, scales);
  blend(next, 1 - RECENT_SHARE, fast[fast.length - 1], RECENT_SHARE);
  return {
    variances: all.map((at) => next[indexOf(at, at)]),
    correlation: correlationOf(blockOf(next, all)),
  };
}

/** The rows of A and of its inverse, for A = diag(vols)·√correlation, in a covariance of `count` moves. */
function symmetricRoot(covariance: Grid, count: number): { loadings: number[][]; shocks: number[][] } {
  const all = [...covariance.keys()];
  const sds = standardErrors(covariance);
  const { values, vectors } = spectrumOf(correlationOf(withRidge(covariance, count)));
  const rows = transpose(vectors);
  const powerOf = (power: (value: number) => number): number[][] =>
    blockOf(gramOf(rows, values.map(power)), all);
  const [loadings, shocks] = [powerOf(Math.sqrt), powerOf((value) => 1 / Math.sqrt(value))];
  for (const member of all) {
    for (let shock = 0; shock < all.length; shock++) {
      loadings[member][shock] *= sds[member];
      shocks[shock][member] /= sds[member];
    }
  }
  return { loadings, shocks };
}
