import { type ObservationBatch, PipelineState } from '@driftline/pipeline';
import { type EstimateRun, ShardedRun, type ShardOptions } from './sharded-run.ts';
import { workOf } from './work.ts';

/** Each thread compiles the estimators for itself, in seconds of CPU. On two cores, less work than this does not repay that. */
const WORTH_THREADS = 750_000;
/** So many bytes take long enough to read that even one symbol gains from a thread of its own. */
const LARGE = 2 ** 25;

function localRun({ config, sink }: ShardOptions): EstimateRun {
  const state = new PipelineState(config);
  return {
    push: (batch) => sink(state.estimate(batch)),
    flush: () => Promise.resolve(),
    end: () => Promise.resolve(state.estimateEnd().estimates),
    close: () => Promise.resolve(),
  };
}

/** A run on threads or on this one, for an input of so many bytes. It holds batches until they show which is quicker. */
export function chooseRun(bytes: number, options: ShardOptions): EstimateRun {
  if (bytes >= LARGE) return new ShardedRun(options);
  const held: ObservationBatch[] = [];
  const symbols = new Set<string>();
  let work = 0;
  let run: EstimateRun | undefined;

  async function choose(): Promise<EstimateRun> {
    run ??= work >= WORTH_THREADS && symbols.size > 1 ? new ShardedRun(options) : localRun(options);
    for (const batch of held.splice(0)) await run.push(batch);
    return run;
  }
  return {
    async push(batch) {
      if (run) return run.push(batch);
      held.push(batch);
      work += batch.rejects.length + (batch.revisions?.length ?? 0);
      for (const observation of batch.observations) {
        work += workOf(options.config, observation);
        symbols.add(observation.symbol);
      }
      if (work >= WORTH_THREADS) await choose();
    },
    flush: async () => (await choose()).flush(),
    end: async () => (await choose()).end(),
    close: async () => run?.close(),
  };
}
