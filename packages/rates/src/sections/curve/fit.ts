import type { Figure } from '@driftline/schema';

/** The density, drift and vol at a layout's points, the last two per year, and the bandwidths that gave them. */
export interface CurveFit {
  bandwidth: number;
  driftBandwidth: number;
  density: number[];
  drift: (Figure | null)[];
  vol: (Figure | null)[];
  /** For a level that has no vol: that of the nearest level that has, with a wider band. */
  borrowedAt?: (level: number) => Figure | null;
}
