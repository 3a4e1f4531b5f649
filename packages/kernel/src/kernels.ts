import { normalCdf, normalDensity } from '@driftline/core';

/** A symmetric weight function K(u) of mass 1, where u is a distance in bandwidths. */
export interface Kernel {
  /** K is zero, or negligible, beyond ±reach. */
  reach: number;
  /** √∫u²K. Two kernels smooth about alike when their `sd · bandwidth` agree. */
  sd: number;
  at(u: number): number;
  /** ∫K, ∫uK and ∫u²K, each up to `u`, which lies within reach, and up to a constant. */
  integrals(u: number): [number, number, number];
}

/** The names of the `kernels`. */
export const kernelNames = ['gaussian', 'epanechnikov', 'paper', 'flat'] as const;
/** One of `kernelNames`. */
export type KernelName = (typeof kernelNames)[number];

/** The kernels, by name. */
export const kernels: Record<KernelName, Kernel> = {
  /** The bandwidth is its standard deviation. */
  gaussian: {
    reach: 6,
    sd: 1,
    at: normalDensity,
    integrals: (u) => [normalCdf(u), -normalDensity(u), normalCdf(u) - u * normalDensity(u)],
  },
  epanechnikov: {
    reach: 1,
    sd: Math.sqrt(1 / 5),
    at: (u) => Math.max(0.75 * (1 - u * u), 0),
    integrals: (u) => [(3 * u - u ** 3) / 4, (6 * u ** 2 - 3 * u ** 4) / 16, (5 * u ** 3 - 3 * u ** 5) / 20],
  },
  /** Chen, Hung and Shiau's (2/π)/(1 + u²) on [−1, 1]. */
  paper: {
    reach: 1,
    sd: Math.sqrt(4 / Math.PI - 1),
    at: (u) => (Math.abs(u) <= 1 ? 2 / Math.PI / (1 + u * u) : 0),
    integrals: (u) => [
      (2 / Math.PI) * Math.atan(u),
      Math.log1p(u * u) / Math.PI,
      (2 / Math.PI) * (u - Math.atan(u)),
    ],
  },
  /** ½ on [−1, 1]. */
  flat: {
    reach: 1,
    sd: Math.sqrt(1 / 3),
    at: (u) => (Math.abs(u) <= 1 ? 0.5 : 0),
    integrals: (u) => [u / 2, u ** 2 / 4, u ** 3 / 6],
  },
};

/** ∫K, ∫uK and ∫u²K over [from, to]. */
export function momentsBetween(kernel: Kernel, from: number, to: number): number[] {
  const upTo = (u: number): number[] => kernel.integrals(Math.min(Math.max(u, -kernel.reach), kernel.reach));
  const before = upTo(from);
  return upTo(to).map((integral, power) => integral - before[power]);
}

/** Levels that the data cannot pass. None is assumed, not even zero. */
export interface Edges {
  lower?: number;
  upper?: number;
}

/** A kernel at a bandwidth, which is in the levels' unit. */
export interface Smoothing {
  kernel: Kernel;
  bandwidth: number;
  /** Only the density needs them: a regression is a ratio of sums, in which the lost mass cancels. */
  edges?: Edges;
}
