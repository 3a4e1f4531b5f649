import type { Figure } from '@driftline/schema';
import type { Estimate } from '../../record/estimate.ts';
import { curveLayout } from '../curve/layout.ts';
import { quoteNoise } from '../../features/quote-noise.ts';
import { moveNodes } from '../../features/move-lattice.ts';
import { type ContextOf, feature } from '../../section.ts';
import type { RateSettings } from '../../settings.ts';
import { matchedVariance } from '../../textbook/density-matching.ts';
import { asDrift, asVol, whereSupported } from '../../textbook/figures.ts';
import type { LocalSmoothing, PointCurve } from '../../textbook/local-mean.ts';
import { type PinnedDrift, pinnedDrift } from './pinned-drift.ts';
import { stantonCurve } from '../../textbook/stanton.ts';
import { stantonLattices, textbookStatistics } from './statistics.ts';
import { regressionOf } from '../../features/move-line.ts';
import type { curve as declaration } from '../curve/declaration.ts';
import { optionsInEffect } from './options.ts';

type Context = ContextOf<typeof declaration>;

/** Density matching is withheld where it is further than this factor from the vol of the moves at the same level. */
const CREDIBLE = 2;

type Curves = { curve: NonNullable<Estimate['curve']>; current: Estimate['current'] };

/** The textbook drift that the options pin, with its smoothing. Null when all moves start from one level. */
export const pinnedCurves = feature(
  {
    needs: () => [curveLayout, regressionOf, quoteNoise],
    statistics: textbookStatistics,
    shapedBy: optionsInEffect,
    // Forward validation of the blend reads single observations: 65 years of business days.
    keeps: ({ drift, blend }) => (drift === 'kernel-gmm' && blend === undefined ? 16_384 : 0),
  },
  (context): { drift: PinnedDrift; smoothing: LocalSmoothing } | null => {
    const layout = context.shared(curveLayout);
    if (!layout) return null;
    const smoothing = { ...layout.smoothing, weighting: weightingOf(context.settings) };
    return { drift: pinnedDrift(context, smoothing), smoothing };
  },
);

/** The default curves, with those that the options pin replaced by the textbook estimators. */
export function withPinnedCurves(context: Context, { curve, current }: Curves): Curves {
  const pinned = context.shared(pinnedCurves);
  if (!pinned) return { curve, current };
  const { drift, smoothing } = pinned;
  const { rate } = context.recent;
  const points = [...curve.rate, rate[rate.length - 1]];
  const replace = (name: 'drift' | 'vol', figures: (Figure | null)[]): void => {
    const part = (end: keyof Figure): (number | null)[] =>
      curve.rate.map((_, point) => figures[point]?.[end] ?? null);
    [curve[name], curve[`${name}Low`], curve[`${name}High`]] = [part('value'), part('low'), part('high')];
    curve[name === 'drift' ? 'driftBandwidth' : 'bandwidth'] = smoothing.bandwidth;
    current[name] = figures[curve.rate.length];
  };

  const nodes = context.shared(moveNodes);
  const shown = drift.isLine ? drift.curve : whereSupported(drift.curve, nodes, smoothing);
  replace('drift', points.map(shown).map(asDrift));
  const variance = pinnedVariance(context, smoothing, drift.curve);
  if (variance) replace('vol', points.map(whereSupported(variance, nodes, smoothing)).map(asVol));
  addNotes(context, [...curve.drift, current.drift], variance && [...curve.vol, current.vol]);
  return { curve, current };
}

function weightingOf({ weights, smoother = 'local-constant' }: RateSettings): LocalSmoothing['weighting'] {
  // Log-linear cannot fit moves, which have both signs, and is no linear smoother to combine across lags.
  return weights === 'gasser-muller' ? weights : smoother === 'local-constant' ? smoother : 'local-linear';
}

/** Null if the options leave the vol curve as it is. */
function pinnedVariance(context: Context, smoothing: LocalSmoothing, drift: PointCurve): PointCurve | null {
  const { settings, stepsPerYear } = context;
  if (settings.diffusion === 'increments') {
    if (!settings.stantonOrder) return null;
    const byLag = stantonLattices(settings).map((lattice) => context.sums(lattice).read());
    return stantonCurve(byLag, smoothing, 2, stepsPerYear);
  }
  const nodes = context.shared(moveNodes);
  const matched = matchedVariance(nodes, { smoothing, drift, stepsPerYear });
  const observed = stantonCurve([nodes], { ...smoothing, weighting: 'local-constant' }, 2, stepsPerYear);
  return (level) => {
    const variance = matched(level);
    const ratio = (variance?.value ?? NaN) / (observed(level)?.value ?? NaN);
    return ratio > CREDIBLE ** -2 && ratio < CREDIBLE ** 2 ? variance : null;
  };
}

function addNotes(context: Context, drifts: unknown[], vols: unknown[] | null): void {
  const thin = 'too few moves lie nearby';
  if (drifts.includes(null) && drifts.some((drift) => drift !== null))
    context.note('sparse-level', 'curve.drift', `The drift is null at levels where ${thin}.`);
  if (vols?.includes(null)) {
    const message =
      context.settings.diffusion === 'density-matching'
        ? `Density matching is null where ${thin}, where its variance is negative, and where it is over ${CREDIBLE} times ` +
          'larger or smaller than the vol of the moves. It needs a rate that has crossed its range many times.'
        : `Stanton's vol is null where ${thin} or its variance is negative.`;
    context.note('not-estimable', 'curve.vol', message);
  }
  if (context.shared(quoteNoise))
    context.note(
      'quote-noise',
      'curve',
      'Textbook estimators take quote noise for reversion and vol, and overstate both.',
    );
}
