import type { Smoothing } from './kernels.ts';
import { type LocalDesign, localDesign, localFit, standardError } from './local-design.ts';
import { logLinear } from './log-linear.ts';
import { Neighbourhood } from './neighbourhood.ts';
import type { Nodes } from './nodes.ts';

/** The names of the local regressions. */
export const smootherNames = ['local-constant', 'local-linear', 'log-linear'] as const;
export type SmootherName = (typeof smootherNames)[number];

export interface Regression extends Smoothing {
  /** The kernel mean (Nadaraya-Watson), the kernel-weighted line, or `logLinear` for values that are not negative. */
  smoother: SmootherName;
  /** Regress y to this power. Default 1. */
  power?: number;
}

/** A fit at one point, with its standard error for independent rows. */
export interface Fitted {
  value: number;
  se: number;
}

/** The textbook kernel regression at each point; null out of the data's reach. O(points × nodes within reach). */
export function regress(nodes: Nodes, regression: Regression, points: readonly number[]): (number | null)[] {
  return fitEach(nodes, regression, points, (value) => value);
}

/** As `regress`, with standard errors. They need y²ᵖ, so the power is 1 or 2. */
export function regressWithErrors(
  nodes: Nodes,
  regression: Regression,
  points: readonly number[],
): (Fitted | null)[] {
  return fitEach(nodes, regression, points, (value, near, design) => ({
    value,
    se: standardError(near, design, regression.power ?? 1, value),
  }));
}

function fitEach<Result>(
  nodes: Nodes,
  regression: Regression,
  points: readonly number[],
  finish: (value: number, near: Neighbourhood, design: LocalDesign) => Result,
): (Result | null)[] {
  const { smoother, power = 1 } = regression;
  const near = new Neighbourhood(nodes, regression);
  return points.map((point) => {
    const design = localDesign(near.centreOn(point), smoother === 'local-constant' ? Infinity : 0);
    const value =
      design.mass > 0 ? (smoother === 'log-linear' ? logLinear : localFit)(near, design, power) : null;
    return value !== null && Number.isFinite(value) ? finish(value, near, design) : null;
  });
}
