import { isFailure } from '@driftline/core';
import { effectiveCount } from '@driftline/numerics';
import { numeric, option } from '@driftline/schema';
import { noiseShare, noteNoise } from '../../features/noise-share.ts';
import { squareSums } from '../../features/squared-moves.ts';
import type { Estimate } from '../../record/estimate.ts';
import type { ContextOf, Section } from '../../section.ts';
import { reversionOf } from '../drift/reversion.ts';
import { levelSection } from '../level/section.ts';
import { floor as declaration } from './declaration.ts';
import { shadowDrift, shadowVol } from './shadow.ts';
import { floorSums, weightAbove } from './sums.ts';
import { fitFloor } from './tobit.ts';

type Context = ContextOf<typeof declaration>;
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
  needs: () => [noiseShare, reversionOf, levelSection],
  statistics: ({ settings: { floor = -Infinity } }) => [
    floorSums(floor),
    weightAbove(floor),
    ...squareSums(floor),
  ],
  read: (context) => ({ floor: readFloor(context, context.settings.floor ?? -Infinity) }),
};

function readFloor(context: Context, floor: number): Floor | null {
  const sums = context.sums(floorSums(floor));
  const [free, hits, gaps] = [sums.free.read(), sums.hits.read(), sums.gaps.read()];
  const held = gaps?.weight ?? 0;
  const total = free.weight + held + sums.departures;
  const unknown = { level: floor, alpha: null, beta: null, vol: null, censoredShare: held / total };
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
  if (isFailure(fit)) {
    context.note(fit.reason, 'floor', fit.message);
    return unknown;
  }
  const drift = shadowDrift(context, fit, { share: Math.min(fit.weight / total, 1), censored: held > 0 });
  return { ...unknown, ...drift, vol: shadowVol(context, fit, floor) };
}
