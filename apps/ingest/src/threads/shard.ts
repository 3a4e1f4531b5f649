import type { Observation, Revision } from '@driftline/pipeline';
import type { Estimate } from '@driftline/rates/record';
import type { Reject } from '@driftline/schema';
import type { LineFormat } from '../output/line-format.ts';

/** Observations and revisions of some symbols, each with its place among those of all symbols. */
export interface Task {
  events: (Observation | Revision)[];
  places: number[];
  /** If given, estimates come back as lines, which cross between threads in a tenth of the time. */
  lineFormat?: LineFormat;
}

/** What came of the event at one place. */
export interface Outcome {
  place: number;
  estimates: Estimate[];
  /** In UTF-8. */
  lines?: Uint8Array;
  rejects: Reject[];
}

/** A thread that holds the windows of some of a run's symbols. */
export interface Shard {
  run(task: Task): Promise<Outcome[]>;
  /** The final estimates. */
  end(): Promise<Estimate[]>;
  close(): Promise<void>;
}

/** A pool of one thread, since a symbol's window stays where it is. Its tasks run in the order given. */
export async function startShard(options: Record<string, unknown>): Promise<Shard> {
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
