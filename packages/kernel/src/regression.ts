import type { Smoothing } from './kernels.ts';
import { localDesign, localFit, standardError } from './local-design.ts';
import { logLinear } from './log-linear.ts';
import { Neighbourhood } from './neighbourhood.ts';
import type { Nodes } from './nodes.ts';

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
  const near = new Neighbourhood(nodes, regression);
  return points.map((point) => fitAt(near.centreOn(point), regression));
}

/** As `regress`, with standard errors. They need y²ᵖ, so the power is 1 or 2. */
export function regressWithErrors(
  nodes: Nodes,
  regression: Regression,
  points: readonly number[],
): (Fitted | null)[] {
  const near = new Neighbourhood(nodes, regression);
  const { smoother, power = 1 } = regression;
  return points.map((point) => {
    const value = fitAt(near.centreOn(point), regression);
    if (value === null) return null;
    return { value, se: standardError(near, localDesign(near, ridgeOf(smoother)), power, value) };
  });
}

const ridgeOf = (smoother: SmootherName): number => (smoother === 'local-constant' ? Infinity : 0);

function fitAt(near: Neighbourhood, { smoother, power = 1 }: Regression): number | null {
  if (smoother === 'log-linear') return logLinear(near, power);
  const design = localDesign(near, ridgeOf(smoother));
  return design.rows > 0 ? localFit(near, design, power) : null;
}
