import { expectFigures } from '@driftline/core/contract-suite';
import { expect, it } from 'vitest';
import { simulate } from '../../simulation/simulate.ts';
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
  for (const { key, moves, level, levelSquares, squares } of merged.blocks) {
    const rows = [...rate.keys()].filter(
      (row) => path.run[row] > 0 && Math.floor(path.time[row] / 64) === key,
    );
    const total = (term) => rows.reduce((sum, row) => sum + term(rate[row - 1], rate[row]), 0);
    const direct = [
      rows.length,
      total((x) => x) / moves,
      total((x) => (x - level) ** 2),
      total((x, y) => (y - x) ** 2),
    ];
    expectFigures([moves, level, levelSquares, squares], direct, 1e-12);
  }
});

it('lets go of blocks beyond its horizon, and so stays fine', () => {
  const { length, blocks } = blocksOf(0, 5000, 400).snapshot();
  expect([length, blocks.length]).toEqual([8, 51]);
});
