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

export interface FitRequest {
  layout: CurveLayout;
  points: number[];
  stepsPerYear: number;
}

/**
 * The default curves. Drift is local-linear. Vol is the guarded log-linear fit at the bandwidth of best penalised
 * likelihood, shrunk towards constant vol as far as chance could explain it. Its band comes from a narrower fit,
 * whose bias is small beside its error.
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
    const variance =
      pooled * (localVariance(forVol.centreOn(point), pooled).variance / pooled) ** credibility;
    const band = localVariance(forBand.centreOn(point), pooled);
    const factor = Math.exp(Z95 * Math.sqrt(dispersion * squaredFit(forBand, band.design, 0)));
    if (!(variance > noise)) return null;
    const value = annualised(variance);
    if (!(band.design.rows > 1)) return { value, low: 0, high: null };
    const [low, high] = [annualised(band.variance / factor), annualised(band.variance * factor)];
    return {
      value,
      low: Math.min(low, value),
      high: high < WIDEST_BAND * value ? Math.max(high, value) : null,
    };
  };
  const drift = points.map(driftAt);
  return {
    bandwidth,
    driftBandwidth,
    drift,
    vol: points.map((point, index) => drift[index] && volAt(point)),
  };
}
