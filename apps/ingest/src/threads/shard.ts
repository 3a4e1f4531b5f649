import { type Observation, type PipelineConfig, PipelineState, type Revision } from '@driftline/pipeline';
import type { Estimate } from '@driftline/rates/record';
import type { Reject } from '@driftline/schema';

/** Observations and revisions of some symbols, each with its place among those of all symbols. */
export interface Task {
  events: (Observation | Revision)[];
  places: number[];
  /** Whether to give estimates as NDJSON, which crosses between threads in a tenth of the time. */
  asLines: boolean;
}

/** What came of the event at one place. */
export interface Outcome {
  place: number;
  estimates: Estimate[];
  lines: string;
  rejects: Reject[];
}

/** The windows of some of a run's symbols, on this thread or on another. */
export interface Shard {
  run(task: Task): Promise<Outcome[]>;
  /** The final estimates. */
  end(): Promise<Estimate[]>;
  close(): Promise<void>;
}

export function localShard(config: PipelineConfig): Shard {
  const state = new PipelineState(config);
  const outcomesOf = ({ events, places, asLines }: Task): Outcome[] =>
    events.flatMap((event, at) => {
      const { estimates, rejects } = state.estimate(
        'kind' in event
          ? { observations: [], revisions: [{ ...event, after: 0 }], rejects: [] }
          : { observations: [event], rejects: [] },
      );
      if (estimates.length + rejects.length === 0) return [];
      const lines = asLines ? estimates.map((estimate) => `${JSON.stringify(estimate)}\n`).join('') : '';
      return { place: places[at], estimates: asLines ? [] : estimates, lines, rejects };
    });
  return {
    run: (task) => Promise.resolve(outcomesOf(task)),
    end: () => Promise.resolve(state.estimateEnd().estimates),
    close: () => Promise.resolve(),
  };
}

/** A pool of one thread, since a symbol's window stays where it is. Its tasks run in the order given. */
export async function threadShard(options: Record<string, unknown>): Promise<Shard> {
  const { default: Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    filename: new URL('shard-thread.js', import.meta.url).href,
    workerData: options,
    minThreads: 1,
    maxThreads: 1,
    // It must not wait for this thread to hand it the next.
    concurrentTasksPerWorker: Infinity,
  });
  return {
    run: (task) => pool.run(task, { name: 'run' }) as Promise<Outcome[]>,
    end: () => pool.run(null, { name: 'end' }) as Promise<Estimate[]>,
    close: () => pool.destroy(),
  };
}
