import { type Failure, failure, isFailure } from '@driftline/core';
import { bulkOf } from '@driftline/kernel';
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
 * Regresses the log realised variance of blocks of time on their mean level and squared level. The errors may
 * persist, so that a stormy year spent at one level is not taken for a smile.
 */
function testSmile(pilot: Pilot): NonNullable<Estimate['smile']> | Failure<keyof typeof declaration.notes> {
  const [from, to] = bulkOf(pilot.moves.nodes);
  const usual = median(pilot.moves.blocks.map(({ moves }) => moves));
  const blocks = pilot.moves.blocks.filter(
    ({ moves, level }) => 2 * moves >= usual && level > from - pilot.sd && level < to + pilot.sd,
  );
  if (blocks.length < FEWEST_BLOCKS) return failure('too-few-blocks', 'The window is too short.');
  const variances = blocks.map(({ squares, moves }) => squares / moves);
  const typical = median(variances);
  if (typical === 0) return failure('rarely-moves', 'The rate is unchanged most of the time.');
  if (variances.every((variance) => Math.abs(variance / typical - 1) < 1e-6))
    return { shape: 'flat', pValue: 1 };

  const rows = blocks.map(({ level, levelSquares, moves }, block) => {
    const first = (level - (from + to) / 2) / pilot.sd;
    const second = first ** 2 + levelSquares / moves / pilot.sd ** 2;
    return { first, second, y: Math.log(variances[block] / typical + OFFSET), noise: usual / moves };
  });
  const pValue = persistentTest(rows);
  if (pValue === null) return failure('too-few-levels', 'The rate visits too few levels.');
  return { shape: pValue < SIGNIFICANCE ? shapeOf(pilot) : 'flat', pValue };
}
