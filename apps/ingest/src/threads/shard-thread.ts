// The entry of a worker thread, which is built beside the command.
import { PipelineState, resolvePipeline } from '@driftline/pipeline';
import type { Estimate } from '@driftline/rates/record';
import Tinypool from 'tinypool';
import { lineFormatter } from '../output/line-format.ts';
import type { Outcome, Task } from './shard.ts';

const config = resolvePipeline(Tinypool.workerData as Record<string, unknown>);
const state = new PipelineState(config);
const encoder = new TextEncoder();
let lineOf: (estimate: Estimate) => string;

export function run({ events, places, lineFormat }: Task): Outcome[] {
  if (lineFormat) lineOf ??= lineFormatter(lineFormat, config);
  return events.flatMap((event, at) => {
    const { estimates, rejects } = state.estimate(
      'kind' in event
        ? { observations: [], revisions: [{ ...event, after: 0 }], rejects: [] }
        : { observations: [event], rejects: [] },
    );
    if (estimates.length + rejects.length === 0) return [];
    const place = places[at];
    if (!lineFormat) return { place, estimates, rejects };
    return { place, estimates: [], lines: encoder.encode(estimates.map(lineOf).join('')), rejects };
  });
}

export function end(): Estimate[] {
  return state.estimateEnd().estimates;
}
