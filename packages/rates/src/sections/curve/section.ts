import { isFailure } from '@driftline/core';
import { type Figure, UsageError } from '@driftline/schema';
import { moveNodes } from '../../features/move-lattice.ts';
import type { ContextOf, Section } from '../../section.ts';
import { defaultFit } from './default-fit.ts';
import type { CurveFit } from './fit.ts';
import { type CurveLayout, curveLayout } from './layout.ts';
import { options } from './options.ts';
import { movesToFit, type NoPilot, pilotFit } from './pilot.ts';
import { latestMoves, towardsQuiet } from './quiet.ts';
import { rounded, roundedFigure } from './rounding.ts';
import { textbookFit } from './textbook-fit.ts';
import { tracksTime } from './tracks-time.ts';
import { curve as declaration } from './declaration.ts';
import { pinnedCurves, withPinnedCurves } from '../pinned-drift/curves.ts';
import { driftMethodOf } from '../pinned-drift/options.ts';

type Context = ContextOf<typeof declaration>;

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
      // Whatever leaves no layout leaves no moves to fit either, and they say why.
      const { reason, message } = context.shared(movesToFit) as NoPilot;
      context.note(reason, 'curve', `There are no curves. ${message}`);
      return { current: { vol: null, drift: null }, curve: null };
    }
    const { smoothing, grid, pinned } = layout;
    const { settings } = context;
    const pinnedFit = driftMethodOf(settings) ? context.shared(pinnedCurves) : null;
    const latestVol = pinnedFit?.vol ? pinnedFit.vol[grid.length] : currentVol(context, fit);
    addNotes(context, layout, fit.vol.slice(0, -1));
    const shown = pinnedFit ? withPinnedCurves(context, fit, pinnedFit, smoothing.bandwidth) : fit;
    const isDefaultVol = !pinned && !settings.smoother && !pinnedFit?.vol;
    const [drift, vol] = [columnsOf(shown.drift, grid.length), columnsOf(shown.vol, grid.length)];
    return {
      current: {
        vol: roundedFigure(latestVol && isDefaultVol ? whileOnHold(context, latestVol) : latestVol),
        drift: roundedFigure(shown.drift[grid.length]),
      },
      curve: {
        bandwidth: shown.bandwidth,
        driftBandwidth: shown.driftBandwidth,
        densityBandwidth: smoothing.bandwidth,
        rate: grid,
        density: grid.map((_, point) => rounded(fit.density[point])),
        drift: drift.value,
        driftLow: drift.low,
        driftHigh: drift.high,
        vol: vol.value,
        volLow: vol.low,
        volHigh: vol.high,
      },
    };
  },
};

/** The first `count` figures, rounded, as one array for each part. */
function columnsOf(
  figures: (Figure | null)[],
  count: number,
): Record<'value' | 'low' | 'high', (number | null)[]> {
  const columns: ReturnType<typeof columnsOf> = { value: [], low: [], high: [] };
  for (let point = 0; point < count; point++) {
    const figure = roundedFigure(figures[point]);
    columns.value.push(figure && figure.value);
    columns.low.push(figure && figure.low);
    columns.high.push(figure && figure.high);
  }
  return columns;
}

/** The curves at the layout's points. */
function fitCurves(context: Context, layout: CurveLayout): CurveFit | NoPilot {
  const { settings, stepsPerYear } = context;
  const nodes = context.shared(moveNodes);
  if (settings.smoother) return textbookFit(nodes, layout, { smoother: settings.smoother, stepsPerYear });
  const pilot = context.shared(pilotFit);
  return isFailure(pilot) ? pilot : defaultFit(pilot, layout, { levels: nodes, stepsPerYear });
}

/** A new high or low has no moves around it yet, and is just when a desk wants its vol. */
function currentVol(context: Context, fit: CurveFit): Figure | null {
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
function whileOnHold(context: Context, vol: Figure): Figure {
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

function addNotes(context: Context, layout: CurveLayout, vols: (Figure | null)[]): void {
  const { lowerEdge = -Infinity, upperEdge = Infinity } = context.settings;
  const { min, max } = context.shared(moveNodes);
  const moves = context.shared(movesToFit);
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
  if (!isFailure(moves) && tracksTime(moves.blocks))
    context.note(
      'level-tracks-time',
      'curve',
      'The level tracks time so closely that the curves may show the calendar, not the level.',
    );
}
