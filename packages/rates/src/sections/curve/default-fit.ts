import {
  coarsen,
  distanceToLevels,
  likelihoodBandwidth,
  LocalMean,
  localVariance,
  logVarianceError,
  meanSquare,
  Neighbourhood,
} from '@driftline/kernel';
import type { Figure } from '@driftline/schema';
import { varianceInterval } from '../../features/squared-moves.ts';
import { asDrift } from '../../textbook/figures.ts';
import type { CurveFit } from './fit.ts';
import type { CurveLayout } from './layout.ts';
import type { Pilot } from './pilot.ts';
import { quietFloor, towardsQuiet } from './quiet.ts';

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

/**
 * The default curves. Drift is local-linear. Vol is the guarded log-linear fit at the bandwidth of best penalised
 * likelihood, shrunk towards constant vol as far as chance could explain it. It is kept within a standard error of a
 * narrower fit, whose bias is small beside its error. The band is that fit's, and reaches at least to the smooth one.
 */
export function defaultFit(
  pilot: Pilot,
  layout: CurveLayout,
  stepsPerYear: number,
): Omit<CurveFit, 'density'> {
  const { moves, sd, tick, dispersion, bandDispersion } = pilot;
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
  const near = (width: number): Neighbourhood => new Neighbourhood(nodes, { kernel, bandwidth: width });
  const [forVol, forDrift] = [near(bandwidth), near(driftBandwidth)];
  const forBand = bandBandwidth === driftBandwidth ? forDrift : near(bandBandwidth);
  const localLine = new LocalMean(forDrift, 'local-linear');
  const errorAt = logVarianceError(forBand, Math.max(dispersion, GAUSSIAN_DISPERSION));
  const widening = Math.max(bandDispersion / Math.max(dispersion, GAUSSIAN_DISPERSION), 1);
  const pooled = meanSquare(nodes);
  const perYear = stepsPerYear / steps;
  const annualised = (variance: number): number => Math.sqrt(Math.max(variance - noise, 0) * perYear);

  const fewestNearby = ((FEWEST_NEARBY * steps - 1e-6) * nodes.squaredWeight) / nodes.weight;
  // Under quote noise the smallest moves are noise, and no sign of a quiet rate.
  const floor = pinned || noise > 0 ? null : quietFloor(moves.nodes, LOCAL * sd);

  const driftAt = (point: number): Figure | null => {
    // A wide kernel reaches across a gap in the levels, but the data say nothing there.
    if (distanceToLevels(moves.nodes, point) > 1.5 * given * kernel.sd) return null;
    if (!(localLine.centreOn(point) && forDrift.nonZeroRows() >= fewestNearby)) return null;
    const { value, se } = localLine.withError(1);
    return asDrift({ value: value * perYear, se: se * Math.sqrt(steps) * perYear });
  };
  const volAt = (point: number): Figure | null => {
    const smooth =
      pooled * Math.exp(credibility * Math.log(localVariance(forVol.centreOn(point), pooled) / pooled));
    if (!(forBand.centreOn(point).rows > 1))
      return smooth > noise ? { value: annualised(smooth), low: 0, high: null } : null;
    const nearby = localVariance(forBand, pooled);
    const error = errorAt(point);
    const oneError = Math.exp(error);
    const band = varianceInterval(nearby, widening * error ** 2);
    // The smooth fit borrows from other levels. Where the nearby moves disagree with it, they prevail.
    const variance = Math.min(Math.max(smooth, nearby / oneError), nearby * oneError);
    if (!(variance > noise)) return null;
    const vol = bounded(
      annualised(variance),
      annualised(Math.min(band.low, smooth)),
      annualised(Math.max(band.high, smooth)),
    );
    return floor && point <= floor.top ? towardsQuiet(vol, floor, stepsPerYear) : vol;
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
  // Point by point, so that the drift and the band can share a neighbourhood.
  const fit: Omit<CurveFit, 'density'> = { bandwidth, driftBandwidth, drift: [], vol: [], borrowedAt };
  for (const point of layout.points) {
    const drift = driftAt(point);
    fit.drift.push(drift);
    fit.vol.push(drift && volAt(point));
  }
  return fit;
}

function bounded(value: number, low: number, high: number): Figure {
  return { value, low, high: high < WIDEST_BAND * value ? high : null };
}
