import type { Estimate } from '@driftline/schema';
import { regressionOf } from '../dynamics/regression.ts';
import { moveNodes } from '../move-lattice.ts';
import { movesOf } from '../path.ts';
import type { Context } from '../section.ts';
import type { RateSettings } from '../settings.ts';
import { fglsLine } from './fgls.ts';
import { blendedDrift, fitKernelGmm } from './kernel-gmm.ts';
import { driftAt, fitLine, type Line, parametersOf, TOO_FAST } from './line.ts';
import type { LocalSmoothing, PointCurve } from './local-mean.ts';
import { earlierMoves } from './rows.ts';
import { stantonCurve } from './stanton.ts';
import { laggedLattices, stantonLattices } from './statistics.ts';
import { validateBlend } from './validate-blend.ts';

export interface PinnedDrift {
  curve: PointCurve;
  /** A line holds at every level, even one with no moves nearby. */
  isLine: boolean;
  parameters: Estimate['pinnedDrift'];
}

/** The drift method that the options name or imply, if any. */
export function driftMethodOf({ drift, stantonOrder, diffusion }: RateSettings): RateSettings['drift'] {
  return drift ?? (stantonOrder ? 'stanton' : diffusion === 'density-matching' ? 'ols' : undefined);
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
  if (!line || line.pull >= 1) {
    noteFailure(context, line ? TOO_FAST : 'the moves start from too few levels');
    return { curve: () => null, isLine: true, parameters: null };
  }
  const parameters = { method, ...parametersWithNote(context, line) };
  return { curve: (level) => driftAt(line, level, stepsPerYear), isLine: true, parameters };
}

/** The line of `drift.ols` itself, which no binning has touched, with errors from the nodes. */
function plainLine(context: Context): Line | null {
  const exact = context.shared(regressionOf);
  const binned = fitLine(context.shared(moveNodes));
  if (!exact?.fit || !binned) return null;
  return { ...binned, centre: exact.meanLevel, move: exact.meanMove, pull: -exact.fit.slope };
}

function kernelGmmDrift(context: Context, smoothing: LocalSmoothing): PinnedDrift {
  const { settings, stepsPerYear, recent } = context;
  const moments = { smoothing, levels: settings.momentLevels, lag: settings.momentLag };
  const lagged = laggedLattices(settings).map((lattice) => context.sums(lattice).read());
  const fit = fitKernelGmm(lagged, moments);
  if (!fit.ok) {
    noteFailure(context, fit.message);
    const curve = blendedDrift(lagged[0], {
      smoothing,
      line: null,
      blend: settings.blend ?? 1,
      stepsPerYear,
    });
    return { curve, isLine: false, parameters: null };
  }
  const { columns, weights } = movesOf(recent);
  const blend =
    settings.blend ?? validateBlend([...columns, earlierMoves(recent, 0, moments.lag)], moments, weights);
  return {
    curve: blendedDrift(lagged[0], { smoothing, line: fit.line, blend, stepsPerYear }),
    isLine: false,
    parameters: { method: 'kernel-gmm', ...parametersWithNote(context, fit.line), blend, pValue: fit.pValue },
  };
}

function parametersWithNote(context: Context, line: Line): ReturnType<typeof parametersOf> {
  const parameters = parametersOf(line, context.shared(moveNodes), context.stepsPerYear);
  if (!parameters.alpha)
    context.note('no-reversion', 'pinnedDrift.alpha', 'The fitted line reverts to no level near those seen.');
  return parameters;
}

export function noteFailure(context: Context, reason: string): void {
  context.note('not-estimable', 'pinnedDrift', `The pinned drift has no fit: ${reason}.`);
}
