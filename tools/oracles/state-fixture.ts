// Prints the pipeline's stored state for a fixed feed, to keep as the fixture of a new state format.
import { PipelineState, resolvePipeline } from '@driftline/pipeline';
import { options, STORED, ticks } from '@driftline/pipeline/fixture-feed';

const state = new PipelineState(resolvePipeline(options));
state.estimate(state.observe({ ticks: ticks.slice(0, STORED), rejects: [] }));
for (const { symbol, part, value } of state.changes()) {
  if (value) console.log(JSON.stringify({ symbol, part, base64: Buffer.from(value).toString('base64') }));
}
