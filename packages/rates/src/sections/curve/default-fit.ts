import {
  coarsen,
  density,
  distanceToLevels,
  likelihoodBandwidth,
  LocalMean,
  Neighbourhood,
  type Nodes,
} from '@driftline/kernel';
import { rowWeight } from '@driftline/numerics';
import type { Figure } from '@driftline/schema';
import { asDrift } from '../../textbook/figures.ts';
import { bounded, defaultVol } from './default-vol.ts';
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
/** Nor if no move starts within this many widths of the density's kernel: a wider one would reach across the gap. */
const WIDEST_GAP = 1.5;
/** Vol is borrowed from up to this many standard deviations away, and its band widens by this factor for each. */
const [FARTHEST_BORROWED, WIDENING_PER_SD] = [3, 2];

/** The default curves: the kernel density of `levels`, a local-linear drift, and `defaultVol`, lowered at a quiet floor. */
export function defaultFit(
  pilot: Pilot,
  layout: CurveLayout,
  { levels, stepsPerYear }: { levels: Nodes; stepsPerYear: number },
): CurveFit {
  const { moves, sd } = pilot;
  const { smoothing, pinned, points } = layout;
  const { kernel } = smoothing;
  const densityWidth = smoothing.bandwidth * kernel.sd;
  const { bandwidth, credibility, driftBandwidth, bandBandwidth } = bandwidthsOf(pilot, layout);
  const nodes = pinned ? coarsen(moves.nodes, densityWidth / 8) : pilot.nodes;
  const near = (width: number): Neighbourhood => new Neighbourhood(nodes, { kernel, bandwidth: width });

  const line = new LocalMean(near(driftBandwidth), 'local-linear');
  const fewestNearby = (FEWEST_NEARBY * moves.steps - 1e-6) * rowWeight(nodes);
  const isSupported = (level: number): boolean =>
    distanceToLevels(moves.nodes, level) <= WIDEST_GAP * densityWidth &&
    line.centreOn(level) &&
    line.near.nonZeroRows() >= fewestNearby;
  const driftAt = (level: number): Figure | null => {
    if (!isSupported(level)) return null;
    const { value, se } = line.withError(1);
    const perYear = stepsPerYear / moves.steps;
    return asDrift({ value: value * perYear, se: se * Math.sqrt(moves.steps) * perYear });
  };

  const narrow = bandBandwidth === driftBandwidth ? line.near : near(bandBandwidth);
  const smoothVol = defaultVol(pilot, { wide: near(bandwidth), narrow, credibility }, stepsPerYear);
  // Under quote noise the smallest moves are noise, and no sign of a quiet rate.
  const floor = pinned || moves.noise > 0 ? null : quietFloor(moves.nodes, LOCAL * sd);
  const volAt = (level: number): Figure | null => {
    const vol = smoothVol(level);
    return vol && floor && level <= floor.top ? towardsQuiet(vol, floor, stepsPerYear) : vol;
  };

  const borrowedAt = (point: number): Figure | null => {
    const distance = (level: number): number => Math.abs(level - point) / sd;
    const nearest = Array.from(nodes.levels)
      .filter((level) => distance(level) <= FARTHEST_BORROWED)
      .sort((a, b) => distance(a) - distance(b))
      .find(isSupported);
    if (nearest === undefined) return null;
    const vol = volAt(nearest);
    const widening = WIDENING_PER_SD ** distance(nearest);
    return vol && bounded(vol.value, (vol.low ?? 0) / widening, (vol.high ?? Infinity) * widening);
  };

  const heights = density(pinned ? levels : coarsen(levels, densityWidth / 4), smoothing, points);
  const fit: CurveFit = { bandwidth, driftBandwidth, density: heights, drift: [], vol: [], borrowedAt };
  // Point by point, so that the drift and the band can share a neighbourhood.
  for (const point of points) {
    const drift = driftAt(point);
    fit.drift.push(drift);
    fit.vol.push(drift && volAt(point));
  }
  return fit;
}

/** The user's bandwidth, or those that the data choose. The band's is half the vol's, up to `LOCAL`. */
function bandwidthsOf(
  { nodes, sd, tick, dispersion }: Pilot,
  { smoothing: { kernel, bandwidth: given }, pinned }: CurveLayout,
): Record<'bandwidth' | 'credibility' | 'driftBandwidth' | 'bandBandwidth', number> {
  const widthOf = (sds: number): number => Math.max(sds * sd, tick) / kernel.sd;
  const { bandwidth, credibility } = pinned
    ? { bandwidth: given, credibility: 1 }
    : likelihoodBandwidth(nodes, kernel, [...new Set(CANDIDATES.map(widthOf))], dispersion);
  const bandBandwidth = Math.min(bandwidth, widthOf(Math.min((bandwidth * kernel.sd) / sd / 2, LOCAL)));
  return { bandwidth, credibility, driftBandwidth: pinned ? given : widthOf(LOCAL), bandBandwidth };
}
