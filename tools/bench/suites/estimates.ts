// The whole default estimate, going wide: windows, sections and symbols. No peer offers it, but the release does.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DAY, MINUTE } from '@driftline/core';
import * as pipeline from '@driftline/pipeline';
import { estimateRates, type SeriesOptions, simulate, VolFilter } from '@driftline/rates';
import type { Tick } from '@driftline/schema';
import { heldBytes } from '@driftline/testing/memory';
import { checkAgreement, type Race, time } from '../harness.ts';
import { RELEASE, releaseDist } from '../release.ts';

const STEPS = 1024; // so that every phase of a window is timed
const REPEATS = 5;

function feed(state: pipeline.PipelineState, ticks: Tick[]): void {
  state.estimate(state.observe({ ticks, rejects: [] }));
}

/** Fat-tailed quotes, in hundredths of a percent if daily and else in thousandths. */
function quotes(length: number, step: number): Float64Array {
  const perUnit = step < DAY ? 1000 : 100;
  const stepsPerYear = (365 * DAY) / step;
  return simulate({ length, stepsPerYear, degreesOfFreedom: 5 }).map(
    (rate) => Math.round(rate * perUnit) / perUnit,
  );
}

/** Milliseconds per step, with an estimate at each, once `filled` observations are in. The builds take turns. */
async function perStep(
  options: pipeline.PipelineOptions,
  filled: number,
  step: number,
): Promise<Pick<Race, 'ours' | 'peers'>> {
  const dist = releaseDist();
  const builds = [pipeline];
  if (dist) builds.push((await import(pathToFileURL(join(dist, 'lib/pipeline.js')).href)) as typeof pipeline);
  const ticks = Array.from(quotes(filled + (REPEATS + 1) * STEPS, step), (rate, index) => ({
    symbol: 'X',
    time: index * step,
    rate,
  }));
  const states = builds.map((build) => new build.PipelineState(build.resolvePipeline(options)));
  const samples = states.map((): number[] => []);
  for (const state of states) feed(state, ticks.slice(0, filled));
  for (let from = filled; from < ticks.length; from += STEPS) {
    states.forEach((state, build) => {
      const start = performance.now();
      for (const tick of ticks.slice(from, from + STEPS)) {
        feed(state, [tick]);
        state.estimateEnd();
      }
      if (from > filled) samples[build].push((performance.now() - start) / STEPS);
    });
  }
  const [ours, theirs] = states.map((state) => [state.estimateEnd().estimates[0].vol?.value ?? NaN]);
  if (dist) checkAgreement(RELEASE, theirs, ours, 1e-9);
  return { ours: samples[0], peers: [{ name: RELEASE, samples: samples[1] }] };
}

async function* windows(): AsyncIterable<Race> {
  const cases: [work: string, pipeline.PipelineOptions, filled: number, step: number][] = [
    ['daily, window 1,440', { window: 1440 }, 1440, DAY],
    ['daily, window 5y', { window: '5y' }, 2000, DAY],
    ['daily, half-life 1y', { halfLife: '1y' }, 10_000, DAY],
    ['minutes, window 1,440', { window: 1440 }, 1440, MINUTE],
    ['minutes, window 10,000', { window: 1e4 }, 1e4, MINUTE],
    ['minutes, window 1,000,000', { window: 1e6 }, 1e6, MINUTE],
    ['minutes, all of 1,000,000', { window: 'all' }, 1e6, MINUTE],
  ];
  for (const [work, ...setup] of cases) {
    yield {
      work: `a step and a default estimate: ${work}`,
      unit: 'ms',
      ...(await perStep(...setup)),
      target: 2,
    };
  }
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

/** What the pipeline does for each estimate: a copy that takes the latest observation, and is read. */
async function* forecast(): AsyncIterable<Race> {
  const rates = quotes(2000, DAY);
  const newFilter = (): VolFilter => new VolFilter({ step: DAY, intraday: false });
  let filter = newFilter();
  const run = (): void => {
    filter = newFilter();
    rates.forEach((rate, day) => {
      filter = filter.copy();
      filter.update({ time: day * DAY, rate, run: day });
      filter.read({ stepsPerYear: 365 });
    });
  };
  const { peers } = await perStep({ window: 1440 }, 1440, DAY);
  const ours = await time(run, REPEATS, 1 / rates.length);
  yield {
    work: "a step and a forecast, against the release's whole estimate",
    unit: 'ms',
    ours,
    peers,
    target: 10,
  };
  yield {
    work: "the forecast's stored state",
    unit: 'KB',
    ours: [JSON.stringify(filter.snapshot()).length / 1000],
  };
  const before = heldBytes();
  const copies = Array.from({ length: 1000 }, () => filter.copy());
  yield {
    work: "the forecast's state in memory",
    unit: 'KB',
    ours: [(heldBytes() - before) / copies.length / 1000],
  };
}

function* manySymbols(): Iterable<Race> {
  const rates = quotes(2000, DAY);
  const symbols = Array.from({ length: 1000 }, (_, index) => `S${index}`);
  const before = heldBytes();
  const state = new pipeline.PipelineState(pipeline.resolvePipeline({ window: 1440 }));
  const start = performance.now();
  rates.forEach((rate, day) =>
    feed(
      state,
      symbols.map((symbol) => ({ symbol, time: day * DAY, rate })),
    ),
  );
  const microseconds = (1e3 * (performance.now() - start)) / (symbols.length * rates.length);
  const label = '1,000 symbols with full default windows';
  yield { work: `${label}: an observation, with no estimate`, unit: 'µs', ours: [microseconds] };
  for (const when of ['after one estimate', 'while rolling']) {
    state.estimateEnd();
    const ours = [(heldBytes() - before) / state.symbols().length / 1000];
    yield { work: `${label}: memory a symbol ${when}`, unit: 'KB', ours };
  }
}

export default async function* estimates(): AsyncIterable<Race> {
  yield* windows();
  yield* forecast();
  yield* options();
  yield* manySymbols();
}
