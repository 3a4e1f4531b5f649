import { expect, it } from 'vitest';
import { kernels } from './kernels.ts';
import { Lattice } from './lattice.ts';
import { Neighbourhood } from './neighbourhood.ts';

it('gives each node its Gaussian weight, across gaps that are short, long or no whole number of ticks', () => {
  const lattice = new Lattice();
  for (const level of [1, 1.05, 1.1, 1.25, 1.3, 1.37, 1.42, 2.42, 2.47, 3.02]) lattice.update(level, 0);
  const nodes = lattice.read();
  const near = new Neighbourhood(nodes, { kernel: kernels.gaussian, bandwidth: 0.4 }).centreOn(1.333);
  expect([near.first, near.end]).toEqual([0, 10]);
  nodes.levels.forEach((level, node) =>
    expect(near.weights[node] / kernels.gaussian.at((level - 1.333) / 0.4)).toBeCloseTo(1, 10),
  );
});
