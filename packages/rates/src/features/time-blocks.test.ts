import { expectFigures } from '@driftline/core/contract-suite';
import { expect, it } from 'vitest';
import { simulate } from '../simulation/simulate.ts';
import { TimeBlocks } from './time-blocks.ts';

const rate = simulate({ length: 5000 });
const path = {
  rate,
  time: rate.map((_, row) => row - 777),
  run: rate.map((_, row) => row % 1000),
  covariates: {},
};

function blocksOf(from, to, horizon) {
  const blocks = new TimeBlocks(8, horizon);
  blocks.add({ ...path, rate: rate.subarray(0, to) }, from, 1);
  return blocks;
}

it.each([1, 100, 2500, 4999])('equals direct sums by stretch of time when merged at row %i', (cut) => {
  const merged = blocksOf(0, cut);
  merged.merge(blocksOf(cut, 5000));
  expect(merged.blocks).toHaveLength(79);
  for (const { key, moves, opening, level, levelSquares, sizes, squares } of merged.blocks) {
    const rows = [...rate.keys()].filter(
      (row) => path.run[row] > 0 && Math.floor(path.time[row] / 64) === key,
    );
    const total = (term) => rows.reduce((sum, row) => sum + term(rate[row - 1], rate[row]), 0);
    const direct = [
      rows.length,
      rate[rows[0] - 1],
      total((x, y) => Math.abs(y - x)),
      total((x) => x) / moves,
      total((x) => (x - level) ** 2),
      total((x, y) => (y - x) ** 2),
    ];
    expectFigures([moves, opening, sizes, level, levelSquares, squares], direct, 1e-12);
  }
});

it('lets go of blocks beyond its horizon, and so stays fine', () => {
  const { length, blocks } = blocksOf(0, 5000, 400).snapshot();
  expect([length, blocks.length]).toEqual([8, 51]);
});

it('stands in for the opening level and the sizes of blocks stored without them', () => {
  const { length, blocks } = blocksOf(0, 5000).snapshot();
  const restored = new TimeBlocks(8);
  restored.restore({
    length,
    blocks: blocks.map((block) => ({ ...block, opening: undefined, sizes: undefined })),
  });
  const total = (some) => some.reduce((sum, { sizes }) => sum + sizes, 0);
  expect(total(restored.blocks) / total(blocks)).toBeCloseTo(1, 1);
  expect(restored.blocks.map(({ opening }) => opening)).toEqual(blocks.map(({ level }) => level));
});
