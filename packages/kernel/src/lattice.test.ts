import { seededRandom } from '@driftline/core';
import { describeContract, expectFigures } from '@driftline/core/contract-suite';
import { describe, expect, it } from 'vitest';
import { Lattice } from './lattice.ts';

const powers = [0, 1, 2, 3, 4];

// Linear binning keeps Σ yᵖ and Σ x·yᵖ exactly, at any spacing.
describeContract('Lattice', {
  create: () => new Lattice({ pages: 8 }),
  sample: (random) => Array.from({ length: 300 }, () => [random.normal(), random.normal()]),
  figures: ({ levels, sums }) =>
    powers.flatMap((p) =>
      [0, 1].map((q) => levels.reduce((all, x, node) => all + x ** q * sums[p][node], 0)),
    ),
  batch: (rows, weights) =>
    powers.flatMap((p) =>
      [0, 1].map((q) => rows.reduce((all, [x, y], row) => all + weights[row] * x ** q * y ** p, 0)),
    ),
});

it('counts the rows whose value is not zero, by node', () => {
  const lattice = new Lattice();
  lattice.updateBatch([Float64Array.of(1, 1, 1, 2, 3), Float64Array.of(0, -4, 1e-9, 0, 7)]);
  expect([...lattice.read().nonZero]).toEqual([2, 0, 1]);
});

describe('however its rows are cut and merged', () => {
  /** Ways to turn a whole number of ticks into a level. */
  const quotes = {
    'in cents': (ticks) => (512 + ticks) / 100,
    'about zero': (ticks) => ticks / 1000,
    'in 32nds': (ticks) => 97 + ticks / 32,
    'as a spread of two quotes': (ticks, row) => (900 + row + ticks) / 100 - (900 + row) / 100,
  };

  /** Folds the rows in random pieces: one by one, as a batch, or as two lattices that are merged. */
  function pieced(levels, values, random, into = new Lattice()) {
    const cut = Math.floor(random.uniform() * levels.length);
    const way = random.uniform();
    if (way < 0.1) levels.forEach((level, row) => into.update(level, values[row]));
    else if (way < 0.3 || cut === 0) into.updateBatch([levels, values]);
    else {
      pieced(levels.subarray(0, cut), values.subarray(0, cut), random, into);
      into.merge(pieced(levels.subarray(cut), values.subarray(cut), random));
    }
    return into;
  }

  it.each(Object.keys(quotes))('has the same nodes for levels quoted %s', (name) => {
    const random = seededRandom(1);
    for (let trial = 0; trial < 20; trial++) {
      const stride = 2 + 20 * random.uniform() ** 2;
      let ticks = 0;
      const walk = Float64Array.from({ length: 600 }, () => (ticks += Math.round(stride * random.normal())));
      // While a few spreads are all there is, the lattice is fine enough to resolve their rounding errors.
      if (name.includes('spread') && new Set(walk).size <= 64) continue;
      const [levels, values] = [walk.map(quotes[name]), walk.map(() => random.uniform())];
      const whole = new Lattice();
      whole.updateBatch([levels, values]);
      const [expected, actual] = [whole, pieced(levels, values, random)].map((lattice) => lattice.read());
      expect(actual.spacing).toBe(expected.spacing);
      expectFigures([...actual.levels], [...expected.levels], 0);
      for (const p of powers) expectFigures([...actual.sums[p]], [...expected.sums[p]], 1e-9);
    }
  });

  it('gives each of a few quotes one node', () => {
    const levels = Float64Array.from({ length: 60 }, (_, row) => (470 + 7 * row) / 100);
    const { levels: nodes } = pieced(levels, levels, seededRandom(2)).read();
    expectFigures([...nodes], [...levels], 1e-15);
  });
});

it('restores pages in any order, and joins the node that two of them share', () => {
  const page = (cell, sums) =>
    Array.from({ length: 33 }, (_, at) => (at === cell ? sums : [0, 0, 0, 0, 0, 0])).flat();
  const pages = [
    [1, page(0, [1, 0, 0, 0, 0, 1])],
    [0, page(32, [2, 4, 8, 16, 32, 0])],
  ];
  const lattice = new Lattice();
  lattice.restore({ rung: 0, weight: 3, squaredWeight: 3, range: [32, 32], pages });
  const { levels, sums, nonZero } = lattice.read();
  expect([levels, ...sums, nonZero].map((byNode) => [...byNode])).toEqual([
    [32],
    [3],
    [4],
    [8],
    [16],
    [32],
    [2],
  ]);
  expect(lattice.snapshot().pages.map(([number]) => number)).toEqual([0, 1]);
});

it.each([{ finest: NaN }, { finest: Infinity }, { pages: 1 }])('refuses %o', (options) => {
  expect(() => new Lattice(options)).toThrow(Object.keys(options)[0]);
});
