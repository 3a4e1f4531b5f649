import { effectiveCount } from '@driftline/numerics';
import type { Kernel } from './kernels.ts';
import type { Nodes } from './nodes.ts';
import { levelQuantile, levelSd, levelTick } from './spread.ts';

/**
 * Silverman's 0.9·min(sd, IQR/1.34)·n^(−1/5), as R's `bw.nrd0`: the sd alone serves when the quartiles coincide.
 * That is for a Gaussian; another kernel gets the bandwidth at which it has the same standard deviation.
 */
export function silvermanBandwidth(nodes: Nodes, kernel: Kernel): number {
  const count = effectiveCount(nodes);
  if (!(count > 1)) return 0;
  const sd = levelSd(nodes) * Math.sqrt(count / (count - 1));
  const quartiles = (levelQuantile(nodes, 0.75) - levelQuantile(nodes, 0.25)) / 1.34;
  return (0.9 * Math.min(sd, quartiles || sd) * count ** -0.2) / kernel.sd;
}

/** Chen, Hung and Shiau's c·n^(−1/5)/ln n for `count` > 1 observations. `constant` is c, in the levels' unit. */
export function paperBandwidth(count: number, constant = 1): number {
  return (constant * count ** -0.2) / Math.log(count);
}

/** Silverman's bandwidth, or the levels' tick if that is wider: below it a curve is a comb. */
export function defaultBandwidth(nodes: Nodes, kernel: Kernel): number {
  return Math.max(silvermanBandwidth(nodes, kernel), levelTick(nodes) / kernel.sd);
}
