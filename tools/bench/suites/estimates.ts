// The whole default estimate, going wide: windows, sections and symbols. No peer offers it.
import { DAY, MINUTE } from '@driftline/core';
import { type PipelineOptions, PipelineState, resolvePipeline } from '@driftline/pipeline';
import { estimateRates, type Section, sections, type SeriesOptions, simulate } from '@driftline/rates';
import type { Tick } from '@driftline/schema';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { type Race, time } from '../harness.ts';

const STEPS = 1024; // one whole block, so that every phase of a window is timed

function feed(state: PipelineState, ticks: Tick[]): void {
  state.estimate(state.observe({ ticks, rejects: [] }));
}

/** Milliseconds per step, with an estimate at each, once `filled` observations are in. */
async function perStep(options: PipelineOptions, filled: number, step: number): Promise<number[]> {
  const rates = simulate({
    length: filled + 4 * STEPS,
    stepsPerYear: (365 * DAY) / step,
    params: { beta: 5 },
  });
  const ticks = Array.from(rates, (rate, index) => ({ symbol: 'X', time: index * step, rate }));
  const state = new PipelineState(resolvePipeline(options));
  feed(state, ticks.splice(0, filled));
  const samples = await time(() => {
    for (const tick of ticks.splice(0, STEPS)) {
      feed(state, [tick]);
      state.estimateEnd();
    }
  }, 3);
  return samples.map((total) => total / STEPS);
}

async function* windows(): AsyncIterable<Race> {
  const cases: [work: string, PipelineOptions, filled: number, step: number][] = [
    ['daily, window 1,440', { window: 1440 }, 1440, DAY],
    ['daily, window 5y', { window: '5y' }, 2000, DAY],
    ['daily, half-life 1y', { halfLife: '1y' }, 10_000, DAY],
    ['minutes, window 1,440', { window: 1440 }, 1440, MINUTE],
    ['minutes, window 10,000', { window: 1e4 }, 1e4, MINUTE],
    ['minutes, window 1,000,000', { window: 1e6 }, 1e6, MINUTE],
    ['minutes, all of 1,000,000', { window: 'all' }, 1e6, MINUTE],
  ];
  for (const [work, ...setup] of cases) {
    yield { work: `a step and a default estimate: ${work}`, unit: 'ms', ours: await perStep(...setup) };
  }
}

/** Each section's own reading time, named by the first field that it gives. */
function* sectionCosts(): Iterable<Race> {
  const costs = new Map<string, number[]>();
  const timed = sections.map((section): Section => ({
    ...section,
    read(context) {
      const start = performance.now();
      const fields = section.read(context);
      const name = Object.keys(fields)[0];
      if (name) costs.set(name, [...(costs.get(name) ?? []), 1000 * (performance.now() - start)]);
      return fields;
    },
  }));
  for (let seed = 0; seed < 600; seed++) {
    if (seed === 500) costs.clear();
    estimateRates(
      simulate({ model: 'cir', length: 1440, seed, degreesOfFreedom: 5, substeps: 1 }),
      {},
      timed,
    );
  }
  for (const [name, ours] of costs)
    yield { work: `reading \`${name}\`, over 100 fat-tailed paths of 1,440`, unit: 'µs', ours };
}

async function* options(): AsyncIterable<Race> {
  const rates = simulate({ model: 'cir', length: 1440 });
  const cases: Record<string, SeriesOptions> = {
    '--models all': { models: 'all' },
    '--drift fgls': { drift: 'fgls' },
    '--stanton-order 3': { stantonOrder: 3 },
    '--drift kernel-gmm --diffusion density-matching': { drift: 'kernel-gmm', diffusion: 'density-matching' },
    '--floor 4': { floor: 4 },
    '--with durations': { with: 'durations' },
    '--with yields': { with: 'yields', unit: 'percent' },
    '--with implied-smile': { with: 'implied-smile', unit: 'percent' },
  };
  for (const [flags, given] of Object.entries(cases)) {
    yield {
      work: `an estimate on 1,440 with \`${flags}\``,
      unit: 'ms',
      ours: await time(() => estimateRates(rates, given), 41),
    };
  }
}

function* manySymbols(): Iterable<Race> {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  const held = (): number => {
    // Buffers are freed by the collection after the one that finds them dead.
    collect();
    collect();
    return process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers;
  };
  const rates = simulate({ length: 2000 });
  for (const count of [100, 10_000]) {
    const symbols = Array.from({ length: count }, (_, index) => `S${index}`);
    const before = held();
    const state = new PipelineState(resolvePipeline({ window: 1440 }));
    const start = performance.now();
    rates.forEach((rate, day) =>
      feed(
        state,
        symbols.map((symbol) => ({ symbol, time: day * DAY, rate })),
      ),
    );
    const nanoseconds = (1e6 * (performance.now() - start)) / (count * rates.length);
    const label = `${count.toLocaleString('en')} symbols with full default windows`;
    yield { work: `${label}: a tick into its window`, unit: 'ns', ours: [nanoseconds] };
    state.estimateEnd();
    yield {
      work: `${label}: memory a symbol`,
      unit: 'KB',
      ours: [(held() - before) / state.symbols().length / 1000],
    };
  }
}

export default async function* estimates(): AsyncIterable<Race> {
  yield* windows();
  yield* sectionCosts();
  yield* options();
  yield* manySymbols();
}
