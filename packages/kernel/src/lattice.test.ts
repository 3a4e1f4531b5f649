import { describeContract } from '@driftline/core/contract-suite';
import { expect, it } from 'vitest';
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
