import type { Figure } from '@driftline/schema';
import { curveLayout } from '../curve/layout.ts';
import { quoteNoise } from '../dynamics/quote-noise.ts';
import { moveNodes } from '../move-lattice.ts';
import type { Context, Section } from '../section.ts';
import type { RateSettings } from '../settings.ts';
import { matchedVariance } from './density-matching.ts';
import { asDrift, asVol, whereSupported } from './figures.ts';
import type { LocalSmoothing, PointCurve } from './local-mean.ts';
import { driftMethodOf, noteFailure, pinnedDrift } from './pinned-drift.ts';
import { stantonCurve } from './stanton.ts';
import { stantonLattices, textbookStatistics } from './statistics.ts';

/** Density matching is withheld where it is further than this factor from the vol of the moves at the same level. */
const CREDIBLE = 2;

/** Replaces the default drift and vol curves with the textbook estimators that the options pin. */
export const textbookSection: Section = {
  active: ({ settings }) => driftMethodOf(settings) !== undefined,
  statistics: textbookStatistics,
  read(context) {
    const { settings, estimate, recent } = context;
    const layout = context.shared(curveLayout);
    const parametric = driftMethodOf(settings) !== 'stanton';
    if (!layout || !estimate.curve || !estimate.current) {
      if (!parametric) return {};
      noteFailure(context, 'the window has too few moves for curves');
      return { pinnedDrift: null };
    }
    const smoothing = { ...layout.smoothing, weighting: weightingOf(settings) };
    const points = [...layout.grid, recent.rate[recent.rate.length - 1]];
    const [curve, current] = [{ ...estimate.curve }, { ...estimate.current }];
    const replace = (name: 'drift' | 'vol', figures: (Figure | null)[]): void => {
      const part = (end: keyof Figure): (number | null)[] =>
        layout.grid.map((_, point) => figures[point]?.[end] ?? null);
      [curve[name], curve[`${name}Low`], curve[`${name}High`]] = [part('value'), part('low'), part('high')];
      curve[name === 'drift' ? 'driftBandwidth' : 'bandwidth'] = smoothing.bandwidth;
      current[name] = figures[layout.grid.length];
    };

    const drift = pinnedDrift(context, smoothing);
    const nodes = context.shared(moveNodes);
    const shown = drift.isLine ? drift.curve : whereSupported(drift.curve, nodes, smoothing);
    replace('drift', points.map(shown).map(asDrift));
    const variance = pinnedVariance(context, smoothing, drift.curve);
    if (variance) replace('vol', points.map(whereSupported(variance, nodes, smoothing)).map(asVol));
    addNotes(context, [...curve.drift, current.drift], variance && [...curve.vol, current.vol]);
    return { curve, current, ...(parametric && { pinnedDrift: drift.parameters }) };
  },
};

/** Adds no field: it keeps the single observations that forward validation reads, 65 years of business days. */
export const blendHistory: Section = {
  active: ({ settings }) => settings.drift === 'kernel-gmm' && settings.blend === undefined,
  statistics: () => [],
  keeps: 16_384,
  read: () => ({}),
};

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
