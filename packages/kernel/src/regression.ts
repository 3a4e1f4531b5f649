import type { Smoothing } from './kernels.ts';
import { type Fitted, LocalMean } from './local-mean.ts';
import { logLinear } from './log-linear.ts';
import { Neighbourhood } from './neighbourhood.ts';
import type { Nodes } from './nodes.ts';

/** The smoothers of a `LocalRegression`. */
export const smootherNames = ['local-constant', 'local-linear', 'log-linear'] as const;
/** One of `smootherNames`. */
export type SmootherName = (typeof smootherNames)[number];

/** How `regress` smooths. */
export interface Regression extends Smoothing {
  /** The kernel mean (Nadaraya-Watson), the kernel-weighted line, or `logLinear` for values that are not negative. */
  smoother: SmootherName;
  /** Regress y to this power. Default 1. */
  power?: number;
}

/** The textbook kernel regression at each point; null out of the data's reach. O(points × nodes within reach). */
export function regress(nodes: Nodes, regression: Regression, points: readonly number[]): (number | null)[] {
  const { smoother, power = 1 } = regression;
  const local = localMeanOf(new Neighbourhood(nodes, regression), smoother);
  return points.map((point) => {
    if (!local.centreOn(point)) return null;
    const value = smoother === 'log-linear' ? logLinear(local.near, power) : local.mean(power);
    return Number.isFinite(value) ? value : null;
  });
}

/** The linear smoother that goes with a smoother. A log-linear fit takes its error from the local line's weights. */
export function localMeanOf(near: Neighbourhood, smoother: SmootherName): LocalMean {
  return new LocalMean(near, smoother === 'log-linear' ? 'local-linear' : smoother);
}

/** The fit of y or y² where `local` is centred, with its standard error; null if there is none. */
export function fitWithError(local: LocalMean, smoother: SmootherName, power: 1 | 2): Fitted | null {
  const value = smoother === 'log-linear' ? logLinear(local.near, power) : local.withError(power).value;
  return value !== null && Number.isFinite(value) ? local.withError(power, value) : null;
}
