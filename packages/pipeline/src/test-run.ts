import type { Tick } from '@driftline/schema';
import { type PipelineOptions, resolvePipeline } from './options.ts';
import type { StatePart } from './state/format.ts';
import { type EstimateBatch, PipelineState } from './state/pipeline-state.ts';

export interface TestRun extends EstimateBatch {
  state: PipelineState;
  /** The latest value of each part, as a compacted topic keeps them. */
  store: Map<string, StatePart>;
}

/** Feeds ticks as a service does, with no end of input. After each `restartEvery` ticks it starts from its store. */
export function runLive(ticks: Tick[], options: PipelineOptions = {}, restartEvery = Infinity): TestRun {
  const config = resolvePipeline(options);
  const run: TestRun = { estimates: [], rejects: [], state: new PipelineState(config), store: new Map() };
  for (let from = 0; from < ticks.length; from += restartEvery) {
    const state = (run.state = new PipelineState(config));
    state.load(run.store.values());
    const batch = state.estimate(
      state.observe({ ticks: ticks.slice(from, from + restartEvery), rejects: [] }),
    );
    run.estimates.push(...batch.estimates);
    run.rejects.push(...batch.rejects);
    for (const change of state.changes()) {
      const key = `${change.symbol} ${change.part}`;
      if (change.value) run.store.set(key, { ...change, value: Uint8Array.from(change.value) });
      else run.store.delete(key);
    }
  }
  return run;
}

/** Feeds ticks as a replay does, to the end of the input. */
export function runToEnd(ticks: Tick[], options: PipelineOptions = {}): EstimateBatch {
  const { state, estimates, rejects } = runLive(ticks, options);
  const rest = state.estimate(state.observeEnd());
  return {
    estimates: [...estimates, ...rest.estimates, ...state.estimateEnd().estimates],
    rejects: [...rejects, ...rest.rejects],
  };
}
