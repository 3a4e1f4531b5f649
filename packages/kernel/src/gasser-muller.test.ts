import { expect, it } from 'vitest';
import { gasserMullerWeights } from './gasser-muller.ts';
import { kernels } from './kernels.ts';
import { Lattice } from './lattice.ts';
import { LocalMean } from './local-mean.ts';
import { Neighbourhood } from './neighbourhood.ts';

it("gives each level the kernel's mass between its midpoints, however many rows it has", () => {
  const lattice = new Lattice();
  for (const level of [0, 1, 1, 1, 1.5, 9]) lattice.update(level, 0);
  const weightsBy = (kernel) => [...gasserMullerWeights(lattice.read(), { kernel, bandwidth: 1 }, 1)];
  const close = (values) => values.map((value) => expect.closeTo(value, 6));
  expect(weightsBy(kernels.flat)).toEqual(close([0.25, 0.375, 0.375, 0]));
  // Differences of Φ at −0.5, 0.25 and 4.25.
  expect(weightsBy(kernels.gaussian)).toEqual(close([0.3085375, 0.2901688, 0.401283, 0.0000107]));
});

it('gives rows that fall between nodes the standard error of their own weights', () => {
  const levels = Array.from({ length: 50 }, (_, row) => (row + Math.SQRT1_2) / Math.PI);
  const lattice = new Lattice();
  for (const level of levels) lattice.update(level, 0);
  const smoothing = { kernel: kernels.flat, bandwidth: 5 / Math.PI };
  const local = new LocalMean(new Neighbourhood(lattice.read(), smoothing), 'gasser-muller');
  local.centreOn((levels[24] + levels[25]) / 2);
  // Ten evenly spaced rows lie under the kernel, so each weighs a tenth.
  expect(local.unitVariance()).toBeCloseTo(0.1, 2);
});
