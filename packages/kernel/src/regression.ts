import type { Smoothing } from './kernels.ts';
import { LocalMean } from './local-mean.ts';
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
  return fitEach(nodes, regression, points, (value) => value);
}

/** As `regress`, but `finish` is handed each fit with the weights behind it, from which its error follows. */
export function fitEach<Result>(
  nodes: Nodes,
  regression: Regression,
  points: readonly number[],
  finish: (value: number, local: LocalMean) => Result,
): (Result | null)[] {
  const { smoother, power = 1 } = regression;
  const near = new Neighbourhood(nodes, regression);
  const local = new LocalMean(near, smoother === 'local-constant' ? smoother : 'local-linear');
  return points.map((point) => {
    if (!local.centreOn(point)) return null;
    const value = smoother === 'log-linear' ? logLinear(near, power) : local.mean(power);
    return value !== null && Number.isFinite(value) ? finish(value, local) : null;
  });
}
