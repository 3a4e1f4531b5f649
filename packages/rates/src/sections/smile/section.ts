import { type Failure, failure, isFailure } from '@driftline/core';
import { bulkOf, levelQuantile } from '@driftline/kernel';
import type { Estimate } from '../../record/estimate.ts';
import type { Section } from '../../section.ts';
import { persistentTest } from './persistent-test.ts';
import { type Pilot, pilotFit } from '../curve/pilot.ts';
import { shapeOf } from './shape.ts';
import { smile as declaration } from './declaration.ts';
import { selectMiddle } from '../level/median.ts';

const FEWEST_BLOCKS = 12;
const SIGNIFICANCE = 0.05;
/** Added to each block's variance, as a share of the median, so that a quiet block has a logarithm. */
const OFFSET = 0.02;
/** Levels are squeezed within this many standard deviations of their median, so that one excursion cannot set the fit. */
const FARTHEST = 2;

const median = (values: number[]): number => selectMiddle(new Float64Array(values));

/** `smile`: whether vol depends on the level, and if so in what shape. */
export const smileSection: Section<typeof declaration> = {
  declaration,
  needs: () => [pilotFit],
  read(context) {
    const pilot = context.shared(pilotFit);
    const smile = isFailure(pilot) ? pilot : testSmile(pilot);
    if (!isFailure(smile)) return { smile };
    context.note(smile.reason, 'smile', `The smile cannot be tested. ${smile.message}`);
    return { smile: null };
  },
};

/**
 * The log variance of a block of time is a quadratic in its opening level, plus a vol that persists, which a Kalman
 * filter follows. So a stormy year spent at one level is not taken for a smile. The block's mean level would not do:
 * large moves carry the rate to the extremes, and would seem to be caused by them.
 */
function testSmile(pilot: Pilot): NonNullable<Estimate['smile']> | Failure<keyof typeof declaration.notes> {
  const [from, to] = bulkOf(pilot.moves.nodes);
  const usual = median(pilot.moves.blocks.map(({ moves }) => moves));
  const blocks = pilot.moves.blocks.filter(
    ({ moves, opening }) => 2 * moves >= usual && opening > from - pilot.sd && opening < to + pilot.sd,
  );
  if (blocks.length < FEWEST_BLOCKS) return failure('too-few-blocks', 'The window is too short.');
  // Under fat tails the mean size of the moves tells their scale better than the mean square does.
  const variances = blocks.map(({ sizes, moves }) => (sizes / moves) ** 2);
  const typical = median(variances);
  if (typical === 0) return failure('rarely-moves', 'The rate is unchanged most of the time.');
  if (variances.every((variance) => Math.abs(variance / typical - 1) < 1e-6))
    return { shape: 'flat', pValue: 1 };

  const centre = levelQuantile(pilot.nodes, 0.5);
  const rows = blocks.map(({ opening, moves }, block) => {
    const distance = (opening - centre) / pilot.sd;
    const first = distance / Math.sqrt(1 + (distance / FARTHEST) ** 2);
    return {
      first,
      second: first ** 2,
      y: Math.log(variances[block] / typical + OFFSET),
      noise: usual / moves,
    };
  });
  const pValue = persistentTest(rows);
  if (pValue === null) return failure('too-few-levels', 'The rate visits too few levels.');
  return { shape: pValue < SIGNIFICANCE ? shapeOf(pilot) : 'flat', pValue };
}
