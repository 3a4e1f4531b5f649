import { DAY, MINUTE, seededRandom } from '@driftline/core';
import { estimateSchema } from '@driftline/rates/record';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { resolvePipeline } from './options.ts';
import { PipelineState } from './state/pipeline-state.ts';

/** The next rate from the last, before scaling. */
const shapes = {
  walk: (last, { normal }) => last + normal(),
  constant: (last) => last,
  trend: (last) => last + 1,
  alternating: (last) => 1 - last,
  pinned: (last, { uniform }) => (uniform() < 0.97 ? last : last + Math.sign(uniform() - 0.5)),
  twoLevels: (_, { uniform, normal }) => (uniform() < 0.5 ? 0 : 400) + normal(),
  spiky: (_, { normal }) => normal() / normal(),
  floored: (last, { normal }) => Math.max(0, last + normal()),
  wild: (_, { uniform, normal }) => (uniform() < 0.01 ? 1e9 : normal()),
};

const feed = fc.record({
  shape: fc.constantFrom(...Object.keys(shapes)),
  length: fc.constantFrom(1, 2, 3, 5, 21, 60, 300, 1500),
  scale: fc.constantFrom(1e-200, 1e-9, 1e-4, 0.01, 1, 1e6),
  offset: fc.constantFrom(0, 5, -0.5, 1e6),
  step: fc.constantFrom(MINUTE, DAY, 30 * DAY),
  gaps: fc.constantFrom(0, 0, 0.02, 0.4),
  seed: fc.nat(),
});

const options = fc.record(
  {
    halfLife: fc.constantFrom('1m', '30d'),
    with: fc.constant('all'),
    models: fc.constant('all'),
    floor: fc.constantFrom(0, 5),
    drift: fc.constantFrom('ols', 'fgls', 'stanton', 'kernel-gmm'),
    diffusion: fc.constant('density-matching'),
    smoother: fc.constantFrom('local-constant', 'local-linear', 'log-linear'),
    kernel: fc.constantFrom('epanechnikov', 'paper'),
    bandwidth: fc.constantFrom(1e-6, 0.5, 'silverman'),
  },
  { requiredKeys: [] },
);

function estimateOf({ shape, length, scale, offset, step, gaps, seed }, options) {
  const random = seededRandom(seed);
  let [time, last] = [Date.UTC(2000, 0), 0];
  const ticks = Array.from({ length }, () => ({
    symbol: 'X',
    time: (time += step * (random.uniform() < gaps ? 40 : 1)),
    rate: Math.max(-1e12, Math.min(1e12, offset + scale * (last = shapes[shape](last, random)))),
    covariates: { volume: random.uniform() < 0.3 ? null : random.normal() },
  }));
  const state = new PipelineState(resolvePipeline({ unit: 'percent', keepPrints: true, ...options }));
  state.estimate(state.observe({ ticks, rejects: [] }));
  state.estimate(state.observeEnd());
  return state.estimateEnd().estimates[0];
}

it.each([
  ['default', fc.constant({}), 400],
  ['any', options, 150],
])('gives a valid estimate of any finite data, under %s options', (_, options, numRuns) => {
  const property = fc.property(feed, options, (feed, options) => {
    const { notes } = estimateSchema.parse(estimateOf(feed, options));
    expect(
      notes.filter(({ code, message }) => code === 'internal-error' || /NaN|undefined/.test(message)),
    ).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns });
});
