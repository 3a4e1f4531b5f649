import { seededRandom } from '@driftline/core';
import { expect, it } from 'vitest';
import { Ewma, HistoricalSimulation } from './benchmarks.ts';
import { pinballLoss } from './pinball-loss.ts';

const PROBABILITIES = [0, 0.01, 0.3, 0.5, 1];
const random = seededRandom(1);
/** Rounded, so that many are tied. */
const moves = [2, ...Array.from({ length: 300 }, () => Math.round(3 * random.normal()))];

function expectQuantiles(found: number[] | null, values: number[], factor: number) {
  const sorted = values.toSorted((a, b) => a - b);
  PROBABILITIES.forEach((probability, index) => {
    const rank = probability * (sorted.length - 1);
    const direct = sorted[Math.floor(rank)] * (1 - (rank % 1)) + sorted[Math.ceil(rank)] * (rank % 1);
    expect(found![index]).toBeCloseTo(factor * direct, 9);
  });
}

it('gives the sorted window’s quantiles by historical simulation, after every move', () => {
  const benchmark = new HistoricalSimulation({ window: 25 });
  expect(benchmark.quantiles(PROBABILITIES)).toBeNull();
  moves.forEach((move, index) => {
    benchmark.update(move);
    expectQuantiles(benchmark.quantiles(PROBABILITIES, 4), moves.slice(0, index + 1).slice(-25), 2);
  });
});

it('gives the EWMA’s direct sum, and its residuals’ quantiles', () => {
  const sdAfter = (count: number) =>
    Math.sqrt(
      moves
        .slice(0, count)
        .reduce((sum, move, index) => sum + (index ? 0.06 : 1) * 0.94 ** (count - 1 - index) * move ** 2, 0),
    );
  const benchmark = new Ewma({ window: 100 });
  benchmark.update(0);
  expect(benchmark.quantiles(PROBABILITIES)).toBeNull();
  for (const move of moves) benchmark.update(move);
  expect(benchmark.sd).toBeCloseTo(sdAfter(moves.length), 9);
  const residuals = moves.map((move, index) => move / sdAfter(index)).slice(-100);
  expectQuantiles(benchmark.quantiles(PROBABILITIES), residuals, benchmark.sd);
});

it('weighs a miss by the probability on its side', () => {
  expect(pinballLoss(0.99, 10, 12)).toBeCloseTo(1.98, 12);
  expect(pinballLoss(0.99, 10, 8)).toBeCloseTo(0.02, 12);
});
