import { isFailure } from '@driftline/core';
import { effectiveCount, logNormalInterval } from '@driftline/numerics';
import { numeric, option } from '@driftline/schema';
import { ratioFigure } from '../../models/figures.ts';
import type { Estimate } from '../../record/estimate.ts';
import type { ContextOf, Section } from '../../section.ts';
import { alphaOf, betaOf, errorAlong } from '../../textbook/line.ts';
import { fitFloor, type FloorFit } from './tobit.ts';
import { floorSums } from './sums.ts';
import { noiseShare, noteNoise } from '../../features/noise-share.ts';
import { floor as declaration } from './declaration.ts';

type Floor = NonNullable<Estimate['floor']>;

const options = {
  floor: option(numeric().optional(), {
    value: 'X',
    help: 'a level at which the rate is held: adds drift and vol corrected for it',
  }),
};

const FEWEST_MOVES = 10;

/**
 * Vasicek's α, β and σ for a shadow rate that is seen only while it is above a floor. Moves that start above the floor
 * are used, and one that ends on it is censored: the shadow rate fell at least that far.
 */
export const floorSection: Section<typeof declaration, typeof options> = {
  declaration,
  options,
  active: ({ settings }) => settings.floor !== undefined,
  needs: () => [noiseShare],
  statistics: ({ settings }) => [floorSums(settings.floor ?? -Infinity)],
  read: (context) => ({ floor: readFloor(context, context.settings.floor ?? -Infinity) }),
};

function readFloor(context: ContextOf<typeof declaration>, floor: number): Floor | null {
  const sums = context.sums(floorSums(floor));
  const [free, hits, gaps] = [sums.free.read(), sums.hits.read(), sums.gaps.read()];
  const held = gaps?.weight ?? 0;
  const total = free.weight + held + sums.departures;
  const unknown = { alpha: null, beta: null, vol: null, censoredShare: held / total };
  if (gaps && gaps.max > 0) {
    const message = `The rate went up to ${Number(gaps.max.toPrecision(3))} under the floor, and is taken to be on it there.`;
    context.note('below-floor', 'floor', message);
  }
  if (!(effectiveCount(free) > FEWEST_MOVES - 1e-6)) {
    context.note(
      'few-moves',
      'floor',
      `The fit needs at least ${FEWEST_MOVES} moves that stay above the floor.`,
    );
    return total > 0 ? unknown : null;
  }
  if (context.shared(noiseShare) > 0) {
    noteNoise(context, 'floor');
    return unknown;
  }
  const fit = fitFloor(free, hits, floor);
  if (!isFailure(fit)) return { ...unknown, ...annualised(context, fit) };
  context.note(fit.reason, 'floor', fit.message);
  return unknown;
}

function annualised(context: ContextOf<typeof declaration>, fit: FloorFit): Partial<Floor> {
  const { stepsPerYear } = context;
  const { slope, sigma } = fit;
  const beta = betaOf(slope, errorAlong(fit, 0, 1, 0), stepsPerYear);
  // Over one step the variance is σ²(1 − ρ²)/(2β), with ρ = 1 + slope; d ln σ/d slope is about −1/(1 + ρ).
  const vol = sigma * Math.sqrt(slope === 0 ? stepsPerYear : (-2 * beta.value) / (slope * (2 + slope)));
  const relative = errorAlong(fit, 0, -1 / (2 + slope), 1 / sigma);
  if (beta.low <= 0) {
    context.note('short-span', 'floor.alpha', 'The shadow rate cannot be told from one that never reverts.');
  }
  return {
    alpha: slope < 0 ? alphaOf(fit, ratioFigure) : null,
    beta,
    vol: logNormalInterval(Math.log(vol), relative),
  };
}
