import { type Failure, failure } from '@driftline/core';
import type { Estimate } from '../../record/estimate.ts';
import { regressionOf } from '../../features/move-line.ts';
import { moveNodes } from '../../features/move-lattice.ts';
import { movesOf } from '../../path.ts';
import type { Context } from '../../section.ts';
import { driftMethodOf } from './options.ts';
import { fglsLine } from '../../textbook/fgls.ts';
import { blendedDrift, fitKernelGmm } from '../../textbook/kernel-gmm.ts';
import { fitLine, type Line } from '../../features/least-squares.ts';
import { driftAt, parametersOf, TOO_FAST } from '../../textbook/line.ts';
import type { LocalSmoothing, PointCurve } from '../../textbook/local-mean.ts';
import { earlierMoves } from '../../textbook/rows.ts';
import { stantonCurve } from '../../textbook/stanton.ts';
import { laggedLattices, stantonLattices } from './statistics.ts';
import { validateBlend } from '../../textbook/validate-blend.ts';

export interface PinnedDrift {
  curve: PointCurve;
  /** A line holds at every level, even one with no moves nearby. */
  isLine: boolean;
  /** Null under Stanton's method, which has none. */
  parameters: Estimate['pinnedDrift'] | Failure<'not-estimable'>;
}

export function pinnedDrift(context: Context, smoothing: LocalSmoothing): PinnedDrift {
  const { settings, stepsPerYear } = context;
  const method = driftMethodOf(settings) ?? 'ols';
  if (method === 'kernel-gmm') return kernelGmmDrift(context, smoothing);
  if (method === 'stanton') {
    const byLag = stantonLattices(settings).map((lattice) => context.sums(lattice).read());
    return { curve: stantonCurve(byLag, smoothing, 1, stepsPerYear), isLine: false, parameters: null };
  }
  const nodes = context.shared(moveNodes);
  const line = method === 'ols' ? plainLine(context) : fglsLine(nodes, smoothing);
  if (!line || line.slope <= -1) {
    return {
      curve: () => null,
      isLine: true,
      parameters: noFit(line ? TOO_FAST : 'the moves start from too few levels'),
    };
  }
  const parameters = { method, ...parametersOf(line, nodes, stepsPerYear) };
  return { curve: (level) => driftAt(line, level, stepsPerYear), isLine: true, parameters };
}

/** The line of `drift.ols` itself, which no binning has touched, with errors from the nodes. */
function plainLine(context: Context): Line | null {
  const exact = context.shared(regressionOf);
  const binned = fitLine(context.shared(moveNodes));
  if (!exact?.fit || !binned) return null;
  return { ...binned, centre: exact.meanLevel, intercept: exact.meanMove, slope: exact.fit.slope };
}

function kernelGmmDrift(context: Context, smoothing: LocalSmoothing): PinnedDrift {
  const { settings, stepsPerYear, recent } = context;
  const moments = { smoothing, levels: settings.momentLevels, lag: settings.momentLag };
  const lagged = laggedLattices(settings).map((lattice) => context.sums(lattice).read());
  const fit = fitKernelGmm(lagged, moments);
  if (!fit.ok) {
    const curve = blendedDrift(lagged[0], {
      smoothing,
      line: null,
      blend: settings.blend ?? 1,
      stepsPerYear,
    });
    return { curve, isLine: false, parameters: noFit(fit.message) };
  }
  const { columns, weights } = movesOf(recent);
  const blend =
    settings.blend ?? validateBlend([...columns, earlierMoves(recent, 0, moments.lag)], moments, weights);
  return {
    curve: blendedDrift(lagged[0], { smoothing, line: fit.line, blend, stepsPerYear }),
    isLine: false,
    parameters: {
      method: 'kernel-gmm',
      ...parametersOf(fit.line, lagged[0], stepsPerYear),
      blend,
      pValue: fit.pValue,
    },
  };
}

export function noFit(cause: string): Failure<'not-estimable'> {
  return failure('not-estimable', `The pinned drift has no fit: ${cause}.`);
}
