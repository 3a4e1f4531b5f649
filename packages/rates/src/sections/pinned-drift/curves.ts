import type { Failure } from '@driftline/core';
import type { Lattice } from '@driftline/kernel';
import { fitLine, type Line } from '../../features/least-squares.ts';
import { moveNodes } from '../../features/move-lattice.ts';
import { regressionOf } from '../../features/move-line.ts';
import { quoteNoise } from '../../features/quote-noise.ts';
import { movesOf } from '../../path.ts';
import { type Context, type ContextOf, feature, type Statistic } from '../../section.ts';
import { matchedTo } from '../../textbook/density-matching.ts';
import { fglsLine } from '../../textbook/fgls.ts';
import type { BinnedMoves, Curve, DriftFit, PointCurve } from '../../textbook/figures.ts';
import { kernelGmmDrift, type KernelGmmFit } from '../../textbook/kernel-gmm.ts';
import { linearDrift, type LinearDrift } from '../../textbook/line.ts';
import { earlierMoves } from '../../textbook/rows.ts';
import { stantonCurve, stantonDrift, stantonVol } from '../../textbook/stanton.ts';
import { validateBlend } from '../../textbook/validate-blend.ts';
import type { curve as declaration } from '../curve/declaration.ts';
import type { CurveFit } from '../curve/fit.ts';
import { curveLayout } from '../curve/layout.ts';
import { driftMethodOf, optionsInEffect } from './options.ts';
import { laggedLattices, stantonLattices, textbookStatistics } from './statistics.ts';

/** Density matching is withheld where it is further than this factor from the vol of the moves at the same level. */
const CREDIBLE = 2;

type PinnedDrift = DriftFit<(LinearDrift & Partial<KernelGmmFit>) | Failure | null>;
type PinnedCurves = PinnedDrift & { vol: Curve | null };

/**
 * The textbook drift that the options pin, and the vol if they pin that too: what the library's estimators read, from
 * the window's own nodes. Null when all moves start from one level.
 */
export const pinnedCurves = feature(
  {
    needs: () => [curveLayout, regressionOf, quoteNoise],
    statistics: textbookStatistics,
    shapedBy: optionsInEffect,
    // Forward validation of the blend reads single observations: 65 years of business days.
    keeps: ({ drift, blend }) => (drift === 'kernel-gmm' && blend === undefined ? 16_384 : 0),
  },
  (context): PinnedCurves | null => {
    const layout = context.shared(curveLayout);
    if (!layout) return null;
    const { weights, smoother = 'local-constant' } = context.settings;
    const moves: BinnedMoves = {
      channels: [context.shared(moveNodes)],
      smoothing: layout.smoothing,
      points: layout.points,
      // Log-linear cannot fit moves, which have both signs, and is no linear smoother to combine across lags.
      weighting:
        weights === 'gasser-muller' ? weights : smoother === 'local-constant' ? smoother : 'local-linear',
      stepsPerYear: context.stepsPerYear,
    };
    const drift = driftOf(context, moves);
    return { ...drift, vol: volOf(context, moves, drift.curve) };
  },
);

/** The default curves, with those that the options pin replaced by the textbook estimators'. */
export function withPinnedCurves(
  context: ContextOf<typeof declaration>,
  fit: CurveFit,
  { drift, vol }: PinnedCurves,
  bandwidth: number,
): CurveFit {
  const thin = 'too few moves lie nearby';
  if (drift.includes(null) && drift.some((point) => point !== null))
    context.note('sparse-level', 'curve.drift', `The drift is left blank at levels where ${thin}.`);
  if (vol?.includes(null)) {
    const message =
      context.settings.diffusion === 'density-matching'
        ? `Density matching is left blank where ${thin}, where its variance is negative, and where it is over ${CREDIBLE} times ` +
          'larger or smaller than the vol of the moves. It needs a rate that has crossed its range many times.'
        : `Stanton's vol is left blank where ${thin} or its variance is negative.`;
    context.note('not-estimable', 'curve.vol', message);
  }
  if (vol?.at(-1) === null)
    context.note('not-estimable', 'current', 'The pinned estimator gives no vol at the latest level.');
  if (context.shared(quoteNoise))
    context.note(
      'quote-noise',
      'curve',
      'Textbook estimators take quote noise for reversion and vol, and overstate both.',
    );
  return { ...fit, drift, driftBandwidth: bandwidth, ...(vol && { vol, bandwidth }) };
}

function readFrom(context: Context, moves: BinnedMoves, lattices: Statistic<Lattice>[]): BinnedMoves {
  return { ...moves, channels: lattices.map((lattice) => context.sums(lattice).read()) };
}

function driftOf(context: Context, moves: BinnedMoves): PinnedDrift {
  const { settings, recent } = context;
  const method = driftMethodOf(settings);
  if (method === 'stanton') return stantonDrift(readFrom(context, moves, stantonLattices(settings)));
  if (method !== 'kernel-gmm')
    return linearDrift(method === 'fgls' ? fglsLine(moves) : plainLine(context), moves);
  const conditions = { levels: settings.momentLevels, lag: settings.momentLag, blend: settings.blend };
  return kernelGmmDrift(readFrom(context, moves, laggedLattices(settings)), conditions, () => {
    const { columns, weights } = movesOf(recent);
    return validateBlend([...columns, earlierMoves(recent, 0, conditions.lag)], moves, conditions, weights);
  });
}

/** The line of `drift.ols` itself, which no binning has touched, with errors from the nodes. */
function plainLine(context: Context): Line | null {
  const exact = context.shared(regressionOf);
  const binned = fitLine(context.shared(moveNodes));
  if (!exact?.fit || !binned) return null;
  return { ...binned, centre: exact.meanLevel, intercept: exact.meanMove, slope: exact.fit.slope };
}

function volOf(context: Context, moves: BinnedMoves, drift: PointCurve): Curve | null {
  const { settings } = context;
  if (settings.diffusion === 'increments')
    return settings.stantonOrder ? stantonVol(readFrom(context, moves, stantonLattices(settings))) : null;
  const { variance, vol } = matchedTo(drift, moves);
  const observed = stantonCurve({ ...moves, weighting: 'local-constant' }, 2);
  return moves.points.map((level, point) => {
    const ratio = (variance[point] ?? NaN) / (observed(level)?.value ?? NaN);
    return ratio > CREDIBLE ** -2 && ratio < CREDIBLE ** 2 ? vol[point] : null;
  });
}
