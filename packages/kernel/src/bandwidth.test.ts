import { seededRandom } from '@driftline/core';
import { describe, expect, it } from 'vitest';
import { defaultBandwidth, paperBandwidth, silvermanBandwidth } from './bandwidth.ts';
import { kernels } from './kernels.ts';
import { Lattice } from './lattice.ts';
import { likelihoodBandwidth } from './likelihood-bandwidth.ts';
import { coarsen, levelTick } from './spread.ts';

function nodesOf(levels, valueAt = () => 0) {
  const lattice = new Lattice();
  lattice.updateBatch([Float64Array.from(levels), Float64Array.from(levels, valueAt)]);
  return lattice.read();
}

const sticky = Array.from({ length: 100 }, (_, row) => (row < 90 ? 5.33 : 5.34));

it("gives R's bw.nrd0 for Silverman's rule, also when the quartiles coincide", () => {
  const levels = Array.from(
    { length: 1001 },
    (_, row) => 2 * Math.sin(row + 1) ** 3 + Math.cos((row + 1) / 7),
  );
  expect(silvermanBandwidth(nodesOf(levels), kernels.gaussian) / 0.299479606).toBeCloseTo(1, 2);
  expect(silvermanBandwidth(nodesOf(sticky), kernels.gaussian) / 0.001080304455).toBeCloseTo(1, 6);
});

it("gives the paper's printed bandwidth", () => {
  expect(paperBandwidth(953)).toBeCloseTo(0.0369727, 7);
});

it('keeps the default bandwidth at the tick or above', () => {
  expect(defaultBandwidth(nodesOf(sticky), kernels.gaussian)).toBeCloseTo(0.01, 9);
});

it.each([0.01, 0.25, 1 / 32, 1 / 3])('finds a tick of %d, on the nodes or between them', (tick) => {
  const levels = [100, 101, 103, 104, 108].map((ticks) => ticks * tick);
  expect(levelTick(nodesOf(levels)) / tick).toBeCloseTo(1, 6);
});

describe('the likelihood bandwidth', () => {
  const choose = (volAt, dispersion) => {
    const { normal } = seededRandom(1);
    const nodes = nodesOf(
      Array.from({ length: 5000 }, () => normal()),
      (level) => volAt(level) * normal(),
    );
    return likelihoodBandwidth(coarsen(nodes, 0.1), kernels.gaussian, [4, 2, 1, 0.5, 0.25, 0.12], dispersion);
  };
  const wavy = (level) => 1.5 + Math.sin(3 * level);

  it('is wide for a log-linear variance and narrow for a wavy one', () => {
    expect(choose((level) => Math.exp(level / 3), 2).bandwidth).toBeGreaterThanOrEqual(1);
    expect(choose(wavy, 2).bandwidth).toBeLessThanOrEqual(0.25);
  });

  it('is wider, and the fit less credible, when the values are more dispersed', () => {
    const [calm, clustered] = [choose(wavy, 2), choose(wavy, 400)];
    expect(clustered.bandwidth).toBeGreaterThan(calm.bandwidth);
    expect(calm.credibility).toBeGreaterThan(0.95);
    expect(clustered.credibility).toBeLessThan(0.8);
  });
});
