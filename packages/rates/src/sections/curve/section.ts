import { isFailure } from '@driftline/core';
import { coarsen, KernelDensity } from '@driftline/kernel';
import { type Figure, UsageError } from '@driftline/schema';
import { moveNodes } from '../../features/move-lattice.ts';
import type { ContextOf, Section } from '../../section.ts';
import { defaultFit } from './default-fit.ts';
import type { CurveFit } from './fit.ts';
import { type CurveLayout, curveLayout } from './layout.ts';
import { options } from './options.ts';
import { type NoPilot, pilotFit } from './pilot.ts';
import { latestMoves, towardsQuiet } from './quiet.ts';
import { rounded, roundedFigure } from './rounding.ts';
import { textbookFit } from './textbook-fit.ts';
import { tracksTime } from './tracks-time.ts';
import { curve as declaration } from './declaration.ts';
import { pinnedCurves, withPinnedCurves } from '../pinned-drift/curves.ts';
import { driftMethodOf } from '../pinned-drift/options.ts';

/** `curve` and `current`: density, drift and vol against the level, and the last two at the latest level. */
export const curveSection: Section<typeof declaration, typeof options> = {
  declaration,
  options,
  needs: (settings) => [curveLayout, pilotFit, ...(driftMethodOf(settings) ? [pinnedCurves] : [])],
  check({ lowerEdge = -Infinity, upperEdge = Infinity }) {
    if (lowerEdge >= upperEdge) throw new UsageError('--lower-edge must be below --upper-edge');
  },
  read(context) {
    const layout = context.shared(curveLayout);
    const fit = layout && fitCurves(context, layout);
    if (!layout || !fit || isFailure(fit)) {
      // Whatever leaves no layout stops the pilot fit too, which says why.
      const { reason, message } = context.shared(pilotFit) as NoPilot;
      context.note(reason, 'curve', `There are no curves. ${message}`);
      return { current: { vol: null, drift: null }, curve: null };
    }
    const { smoothing, grid, pinned } = layout;
    const { kernel, smoother } = context.settings;
    const { bandwidth, edges } = smoothing;
    const nodes = context.shared(moveNodes);
    const density = new KernelDensity({ kernel, bandwidth, edges, points: grid }).readFrom(
      pinned || smoother ? nodes : coarsen(nodes, (bandwidth * smoothing.kernel.sd) / 4),
    );
    fit.vol[grid.length] = currentVol(context, fit);
    addNotes(context, layout, fit.vol.slice(0, -1));
    const shown = driftMethodOf(context.settings) ? withPinnedCurves(context, fit, bandwidth) : fit;
    const [drift, vol] = [shown.drift, shown.vol].map((figures) => figures.slice(0, -1).map(roundedFigure));
    const atLevel = shown.vol[grid.length];
    const isDefault = !pinned && !smoother && shown.vol === fit.vol;
    const current = atLevel && isDefault ? whileOnHold(context, atLevel) : atLevel;
    return {
      current: { vol: roundedFigure(current), drift: roundedFigure(shown.drift[grid.length]) },
      curve: {
        bandwidth: shown.bandwidth,
        driftBandwidth: shown.driftBandwidth,
        densityBandwidth: bandwidth,
        rate: grid,
        density: density?.density.map(rounded) ?? [],
        drift: drift.map((figure) => figure && figure.value),
        driftLow: drift.map((figure) => figure && figure.low),
        driftHigh: drift.map((figure) => figure && figure.high),
        vol: vol.map((figure) => figure && figure.value),
        volLow: vol.map((figure) => figure && figure.low),
        volHigh: vol.map((figure) => figure && figure.high),
      },
    };
  },
};

/** The curves at the layout's points. */
function fitCurves(context: ContextOf<typeof declaration>, layout: CurveLayout): CurveFit | NoPilot {
  const { kernel, smoother } = context.settings;
  if (smoother) {
    const options = { kernel, smoother, bandwidth: layout.smoothing.bandwidth, points: layout.points };
    return textbookFit(context.shared(moveNodes), options, context.stepsPerYear);
  }
  const pilot = context.shared(pilotFit);
  return isFailure(pilot) ? pilot : defaultFit(pilot, layout, context.stepsPerYear);
}

/** A new high or low has no moves around it yet, and is just when a desk wants its vol. */
function currentVol(context: ContextOf<typeof declaration>, fit: CurveFit): Figure | null {
  const [vol, drift] = [fit.vol.at(-1) ?? null, fit.drift.at(-1) ?? null];
  if (vol) return vol;
  const { rate } = context.recent;
  const borrowed = drift ? null : (fit.borrowedAt?.(rate[rate.length - 1]) ?? null);
  if (borrowed)
    context.note(
      'borrowed-vol',
      'current',
      'Few moves start near the latest level, so it has no drift, and its vol is that of the nearest level with ' +
        'enough moves, with a wider band.',
    );
  else
    context.note('sparse-level', 'current', 'The moves near the latest level are too few to tell its vol.');
  return borrowed;
}

/** A rate on hold is quiet at a level that it once passed through in a storm, which a curve in the level cannot show. */
function whileOnHold(context: ContextOf<typeof declaration>, vol: Figure): Figure {
  const latest = context.intraday ? null : latestMoves(context.recent);
  const lowered = latest ? towardsQuiet(vol, latest, context.stepsPerYear) : vol;
  if (lowered !== vol)
    context.note(
      'quiet-spell',
      'current',
      'The last 60 days were much quieter than the curve at this level, so the vol is lowered towards theirs.',
    );
  return lowered;
}

function addNotes(
  context: ContextOf<typeof declaration>,
  layout: CurveLayout,
  vols: (Figure | null)[],
): void {
  const { lowerEdge = -Infinity, upperEdge = Infinity } = context.settings;
  const { min, max } = context.shared(moveNodes);
  const pilot = context.shared(pilotFit);
  if (layout.widened)
    context.note(
      'coarse-bins',
      'curve',
      'The levels are binned too coarsely for --bandwidth, so `curve.bandwidth` is wider.',
    );
  if (vols.includes(null))
    context.note('sparse-level', 'curve', 'The curves are left blank at levels with too few moves nearby.');
  if (min < lowerEdge || max > upperEdge)
    context.note(
      'beyond-edge',
      'curve.density',
      'The rate passes a declared edge, so the density near it is too high.',
    );
  if (!isFailure(pilot) && tracksTime(pilot.moves.blocks))
    context.note(
      'level-tracks-time',
      'curve',
      'The level tracks time so closely that the curves may show the calendar, not the level.',
    );
}
