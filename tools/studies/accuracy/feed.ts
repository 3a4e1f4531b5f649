import { DAY } from '@driftline/core';
import { type PipelineOptions, PipelineState, resolvePipeline } from '@driftline/pipeline';
import type { Estimate } from '@driftline/rates/record';
import type { Tick } from '@driftline/schema';

/** Where every simulated feed starts. */
export const MONDAY = Date.UTC(2001, 0, 1);

const BATCH = 512;

/** Runs one symbol's ticks through the whole pipeline, and gives its final estimate. */
export function estimateTicks(ticks: Iterable<Tick>, options: PipelineOptions = {}): Estimate {
  const state = new PipelineState(resolvePipeline(options));
  const batch: Tick[] = [];
  const flush = (): unknown => state.estimate(state.observe({ ticks: batch.splice(0), rejects: [] }));
  for (const tick of ticks) if (batch.push(tick) === BATCH) flush();
  flush();
  state.estimate(state.observeEnd());
  return state.estimateEnd().estimates[0];
}

/** The start of the weekday that is `index` weekdays after `MONDAY`. */
export function weekday(index: number): number {
  return MONDAY + (7 * Math.floor(index / 5) + (index % 5)) * DAY;
}

/** The estimate for one fixing each weekday, which makes 252 steps a year. */
export function estimateDaily(rates: ArrayLike<number>, options: PipelineOptions = {}): Estimate {
  return estimateTicks(
    Array.from(rates, (rate, index) => ({ symbol: 'RATE', time: weekday(index), rate })),
    options,
  );
}
