import { type Failure, failure, isFailure } from '@driftline/core';
import { bulkOf, levelQuantile } from '@driftline/kernel';
import type { Estimate } from '../../record/estimate.ts';
import type { Section } from '../../section.ts';
import { type Observations, persistentTest } from './persistent-test.ts';
import { type Pilot, pilotFit } from '../curve/pilot.ts';
import { shapeOf } from './shape.ts';
import { smile as declaration } from './declaration.ts';
import { select } from '../level/median.ts';

const FEWEST_BLOCKS = 12;
const SIGNIFICANCE = 0.05;
/** Added to each block's variance, as a share of the median, so that a quiet block has a logarithm. */
const OFFSET = 0.02;
/** Levels are squeezed within this many standard deviations of their median, so that one excursion cannot set the fit. */
const FARTHEST = 2;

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
  const { sd, moves } = pilot;
  const [from, to] = bulkOf(moves.nodes);
  const usual = select(moves.blocks.map((block) => block.moves));
  const blocks = moves.blocks.filter(
    (block) => 2 * block.moves >= usual && block.opening > from - sd && block.opening < to + sd,
  );
  if (blocks.length < FEWEST_BLOCKS) return failure('too-few-blocks', 'The window is too short.');
  // Under fat tails the mean size of the moves tells their scale better than the mean square does.
  const variances = blocks.map((block) => (block.sizes / block.moves) ** 2);
  const typical = select(variances.slice());
  if (typical === 0) return failure('rarely-moves', 'The rate is unchanged most of the time.');
  if (variances.every((variance) => Math.abs(variance / typical - 1) < 1e-6))
    return { shape: 'flat', pValue: 1 };

  const centre = levelQuantile(pilot.nodes, 0.5);
  const rows: Observations = { x: [], y: [], noise: [] };
  for (let block = 0; block < blocks.length; block++) {
    const distance = (blocks[block].opening - centre) / sd;
    rows.x.push(distance / Math.sqrt(1 + (distance / FARTHEST) ** 2));
    rows.y.push(Math.log(variances[block] / typical + OFFSET));
    rows.noise.push(usual / blocks[block].moves);
  }
  const pValue = persistentTest(rows);
  if (pValue === null) return failure('too-few-levels', 'The rate visits too few levels.');
  return { shape: pValue < SIGNIFICANCE ? shapeOf(pilot) : 'flat', pValue };
}
