import { Z95 } from '@driftline/core';
import {
  coarsen,
  distanceToLevels,
  likelihoodBandwidth,
  localDesign,
  localFit,
  localVariance,
  meanSquare,
  Neighbourhood,
  squaredFit,
  standardError,
} from '@driftline/kernel';
import type { Figure } from '@driftline/schema';
import { type CurveFit, driftFigure } from './fit.ts';
import type { CurveLayout } from './layout.ts';
import type { Pilot } from './pilot.ts';

/** Bandwidths to try for vol, in standard deviations of the level. */
const CANDIDATES = [4, 2, 1.2, 0.75, 0.5, 0.33, 0.22, 0.15];
/** The drift's bandwidth, and the widest for the vol's band, likewise. */
const LOCAL = 0.4;
/** A level has no figures with fewer kernel-weighted, non-zero moves around it. */
const FEWEST_NEARBY = 10;
/** A band that reaches past this multiple of the vol is given as unbounded. */
const WIDEST_BAND = 10;
/** The variance of a squared Gaussian move over its mean squared. Bands never assume less. */
const GAUSSIAN_DISPERSION = 2;
/** Vol is borrowed from up to this many standard deviations away, and its band widens by this factor for each. */
const [FARTHEST_BORROWED, DOUBT_PER_SD] = [3, 2];

export interface FitRequest {
  layout: CurveLayout;
  points: number[];
  stepsPerYear: number;
}

/**
 * The default curves. Drift is local-linear. Vol is the guarded log-linear fit at the bandwidth of best penalised
 * likelihood, shrunk towards constant vol as far as chance could explain it. It is kept within a standard error of a
 * narrower fit, whose bias is small beside its error. The band is that fit's, and reaches at least to the smooth one.
 */
export function defaultFit(pilot: Pilot, { layout, points, stepsPerYear }: FitRequest): CurveFit {
  const { moves, sd, tick, dispersion } = pilot;
  const { steps, noise } = moves;
  const { kernel, bandwidth: given } = layout.smoothing;
  const pinned = layout.pinned ? given : undefined;
  const widthOf = (sds: number): number => Math.max(sds * sd, tick) / kernel.sd;
  const { bandwidth, credibility } = pinned
    ? { bandwidth: pinned, credibility: 1 }
    : likelihoodBandwidth(pilot.nodes, kernel, [...new Set(CANDIDATES.map(widthOf))], dispersion);
  const driftBandwidth = pinned ?? widthOf(LOCAL);
  const bandBandwidth = Math.min(bandwidth, widthOf(Math.min((bandwidth * kernel.sd) / sd / 2, LOCAL)));

  const nodes = pinned ? coarsen(moves.nodes, (pinned * kernel.sd) / 8) : pilot.nodes;
  const [forVol, forDrift, forBand] = [bandwidth, driftBandwidth, bandBandwidth].map(
    (each) => new Neighbourhood(nodes, { kernel, bandwidth: each }),
  );
  const pooled = meanSquare(nodes);
  const perYear = stepsPerYear / steps;
  const annualised = (variance: number): number => Math.sqrt(Math.max(variance - noise, 0) * perYear);

  const driftAt = (point: number): Figure | null => {
    // A wide kernel reaches across a gap in the levels, but the data say nothing there.
    if (distanceToLevels(moves.nodes, point) > 1.5 * given * kernel.sd) return null;
    const design = localDesign(forDrift.centreOn(point));
    if (!(design.nonZero >= FEWEST_NEARBY * steps - 1e-6)) return null;
    const mean = localFit(forDrift, design, 1);
    return driftFigure(mean * perYear, standardError(forDrift, design, 1, mean) * Math.sqrt(steps) * perYear);
  };
  const volAt = (point: number): Figure | null => {
    const smooth = pooled * (localVariance(forVol.centreOn(point), pooled).variance / pooled) ** credibility;
    const near = localVariance(forBand.centreOn(point), pooled);
    const error = Math.sqrt(Math.max(dispersion, GAUSSIAN_DISPERSION) * squaredFit(forBand, near.design, 0));
    if (!(near.design.rows > 1))
      return smooth > noise ? { value: annualised(smooth), low: 0, high: null } : null;
    const away = (errors: number): number => near.variance * Math.exp(errors * error);
    // The smooth fit borrows from other levels. Where the nearby moves disagree with it, they prevail.
    const variance = Math.min(Math.max(smooth, away(-1)), away(1));
    if (!(variance > noise)) return null;
    const [low, high] = [Math.min(away(-Z95), smooth), Math.max(away(Z95), smooth)];
    return bounded(annualised(variance), annualised(low), annualised(high));
  };
  const borrowedAt = (point: number): Figure | null => {
    const distance = (level: number): number => Math.abs(level - point) / sd;
    const nearest = Array.from(nodes.levels)
      .filter((level) => distance(level) <= FARTHEST_BORROWED)
      .sort((a, b) => distance(a) - distance(b))
      .find(driftAt);
    if (nearest === undefined) return null;
    const vol = volAt(nearest);
    const doubt = DOUBT_PER_SD ** distance(nearest);
    return vol && bounded(vol.value, (vol.low ?? 0) / doubt, (vol.high ?? Infinity) * doubt);
  };
  const drift = points.map(driftAt);
  return {
    bandwidth,
    driftBandwidth,
    drift,
    vol: points.map((point, index) => drift[index] && volAt(point)),
    borrowedAt,
  };
}

function bounded(value: number, low: number, high: number): Figure {
  return { value, low, high: high < WIDEST_BAND * value ? high : null };
}
