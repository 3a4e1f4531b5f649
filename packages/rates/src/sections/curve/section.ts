import { isFailure } from '@driftline/core';
import { coarsen, density } from '@driftline/kernel';
import { type Figure, UsageError } from '@driftline/schema';
import type { Estimate } from '../../record/estimate.ts';
import { moveNodes } from '../../features/move-lattice.ts';
import type { ContextOf, Section } from '../../section.ts';
import { defaultFit } from './default-fit.ts';
import type { CurveFit } from './fit.ts';
import { type CurveLayout, curveLayout } from './layout.ts';
import { options } from './options.ts';
import { type NoPilot, pilotFit } from './pilot.ts';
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
    const { smoothing, grid } = layout;
    const current = currentOf(context, fit);
    const part = (figures: (Figure | null)[], name: keyof Figure): (number | null)[] =>
      grid.map((_, point) => figures[point]?.[name] ?? null);
    const nodes = context.shared(moveNodes);
    const exact = layout.pinned || context.settings.smoother;
    const curve = {
      bandwidth: fit.bandwidth,
      driftBandwidth: fit.driftBandwidth,
      densityBandwidth: smoothing.bandwidth,
      rate: grid,
      density: density(
        exact ? nodes : coarsen(nodes, (smoothing.bandwidth * smoothing.kernel.sd) / 4),
        smoothing,
        grid,
      ),
      drift: part(fit.drift, 'value'),
      driftLow: part(fit.drift, 'low'),
      driftHigh: part(fit.drift, 'high'),
      vol: part(fit.vol, 'value'),
      volLow: part(fit.vol, 'low'),
      volHigh: part(fit.vol, 'high'),
    };
    addNotes(context, curve.vol);
    return driftMethodOf(context.settings)
      ? withPinnedCurves(context, { current, curve })
      : { current, curve };
  },
};

/** The curves on the grid, and then at the latest level. */
function fitCurves(context: ContextOf<typeof declaration>, layout: CurveLayout): CurveFit | NoPilot {
  const { settings, stepsPerYear, recent } = context;
  const points = [...layout.grid, recent.rate[recent.rate.length - 1]];
  if (settings.smoother)
    return textbookFit(
      context.shared(moveNodes),
      { ...layout.smoothing, smoother: settings.smoother },
      points,
      stepsPerYear,
    );
  const pilot = context.shared(pilotFit);
  return isFailure(pilot) ? pilot : defaultFit(pilot, { layout, points, stepsPerYear });
}

/** A new high or low has no moves around it yet, and is just when a desk wants its vol. */
function currentOf(context: ContextOf<typeof declaration>, fit: CurveFit): Estimate['current'] {
  const [vol, drift] = [fit.vol.at(-1) ?? null, fit.drift.at(-1) ?? null];
  if (vol) return { vol, drift };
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
  return { vol: borrowed, drift };
}

function addNotes(context: ContextOf<typeof declaration>, vols: (number | null)[]): void {
  const { lowerEdge = -Infinity, upperEdge = Infinity } = context.settings;
  const { min, max } = context.shared(moveNodes);
  const pilot = context.shared(pilotFit);
  if (vols.includes(null))
    context.note('sparse-level', 'curve', 'The curves are null at levels with too few moves nearby.');
  if (min < lowerEdge || max > upperEdge)
    context.note(
      'beyond-edge',
      'curve.density',
      'The rate passes a declared edge, so the density near it is too high.',
    );
  if ('moves' in pilot && tracksTime(pilot.moves.blocks))
    context.note(
      'level-tracks-time',
      'curve',
      'The level tracks time so closely that the curves may show the calendar, not the level.',
    );
}
