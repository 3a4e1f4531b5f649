import type { Figure } from '@driftline/schema';

/** Drift and vol at some levels, per year, and the bandwidths that gave them. */
export interface CurveFit {
  bandwidth: number;
  driftBandwidth: number;
  drift: (Figure | null)[];
  vol: (Figure | null)[];
  /** For a level that has no vol: that of the nearest level that has, with a wider band. */
  borrowedAt?: (level: number) => Figure | null;
}
