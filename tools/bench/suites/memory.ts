// What a symbol costs a service that holds many.
import { DAY } from '@driftline/core';
import * as pipeline from '@driftline/pipeline';
import { simulate, VolFilter } from '@driftline/rates';
import type { Tick } from '@driftline/schema';
import { heldBytes } from '@driftline/testing/memory';
import type { Race } from '../harness.ts';

function feed(state: pipeline.PipelineState, ticks: Tick[]): void {
  state.estimate(state.observe({ ticks, rejects: [] }));
}

/** Fat-tailed daily quotes, in hundredths of a percent. */
const rates = simulate({ length: 2000, stepsPerYear: 365, degreesOfFreedom: 5 }).map(
  (rate) => Math.round(rate * 100) / 100,
);

function* forecast(): Iterable<Race> {
  const filter = new VolFilter({ step: DAY, intraday: false });
  rates.forEach((rate, day) => filter.update({ time: day * DAY, rate, run: day }));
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
  // Rows wait in a queue until the window is read, so the time includes a reading.
  state.estimateEnd();
  const microseconds = (1e3 * (performance.now() - start)) / (symbols.length * rates.length);
  const label = '1,000 symbols with full default windows';
  yield { work: `${label}: an observation, with one estimate at the end`, unit: 'µs', ours: [microseconds] };
  for (const when of ['after one estimate', 'while rolling']) {
    if (when === 'while rolling') state.estimateEnd();
    const ours = [(heldBytes() - before) / state.symbols().length / 1000];
    yield { work: `${label}: memory a symbol ${when}`, unit: 'KB', ours };
  }
}

export default function* memory(): Iterable<Race> {
  yield* forecast();
  yield* manySymbols();
}
