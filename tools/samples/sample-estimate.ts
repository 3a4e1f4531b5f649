import { PipelineState, resolvePipeline } from '@driftline/pipeline';
import { seededRandom } from '@driftline/core';
import type { Estimate } from '@driftline/rates/record';

const DAY = 864e5;
const START = Date.UTC(2020, 0, 1);
let template: Estimate | undefined;

function realEstimate(): Estimate {
  const state = new PipelineState(resolvePipeline({ unit: 'percent' }));
  const random = seededRandom(1);
  let rate = 4;
  const ticks = Array.from({ length: 1440 }, (_, day) => {
    rate += 0.01 * (4 - rate) + 0.05 * random.normal();
    return { symbol: 'A', time: START + (day - 1439) * DAY, rate };
  });
  state.estimate(state.observe({ ticks, rejects: [] }));
  state.estimate(state.observeEnd());
  return { ...state.estimateEnd().estimates[0], final: false };
}

/** A real estimate's figures under any symbol and sequence number, dated `sequence` days into 2020. */
export function sampleEstimate(symbol: string, sequence: number): Estimate {
  template ??= realEstimate();
  return { ...template, symbol, sequence, time: new Date(START + sequence * DAY).toISOString() };
}
