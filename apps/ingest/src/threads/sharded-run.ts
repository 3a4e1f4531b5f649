import {
  type EstimateBatch,
  inOrder,
  type Observation,
  type ObservationBatch,
  type PipelineConfig,
  type Revision,
} from '@driftline/pipeline';
import type { Estimate } from '@driftline/rates/record';
import type { Reject } from '@driftline/schema';
import type { LineFormat } from '../output/line-format.ts';
import { type Outcome, type Shard, startShard, type Task } from './shard.ts';
import { workOf } from './work.ts';

/** A batch whose estimates may have come as lines of output instead. */
export type ShardedBatch = EstimateBatch & { lines?: Uint8Array };

export interface ShardOptions {
  config: PipelineConfig;
  /** What `config` was resolved from. */
  options: Record<string, unknown>;
  threads: number;
  /** Asked before each round: how its estimates may come as `lines`, if they may. Final ones never do. */
  lineFormat: () => LineFormat | undefined;
  sink: (batch: ShardedBatch) => Promise<void>;
}

/** Observations to estimates, which go to a sink in the order of `toEstimates`. */
export interface EstimateRun {
  /** Resolves when there is room for more. */
  push(batch: ObservationBatch): Promise<void>;
  /** Gives the sink all that is due so far. */
  flush(): Promise<void>;
  /** The final estimates, in any order. */
  end(): Promise<Estimate[]>;
  close(): Promise<void>;
}

type Event = Observation | Revision | Reject[];

/** The events that are handed out at a time. */
const ROUND = 512;
/** The work that may be under way, which bounds the estimates that wait in memory to a few thousand. */
const WORK_AHEAD = 100_000;

/** A run whose symbols are dealt out to threads. Each event's outcome is put back in its place. */
export class ShardedRun implements EstimateRun {
  readonly #options: ShardOptions;
  readonly #shards: Promise<Shard>[];
  /** Of the symbols that have not retired. */
  readonly #shardBySymbol = new Map<string, Promise<Shard>>();
  #dealt = 0;
  readonly #waiting: Event[] = [];
  readonly #rounds: { outcomes: Promise<Outcome[]>; work: number }[] = [];

  /** The first thread starts at once, to load while the input is opened. The others start as symbols come. */
  constructor(options: ShardOptions) {
    this.#options = options;
    this.#shards = [startShard(options.options)];
  }

  async push(batch: ObservationBatch): Promise<void> {
    if (batch.rejects.length > 0) this.#waiting.push(batch.rejects);
    const add = (event: Event): void => void this.#waiting.push(event);
    inOrder(batch, add, add);
    if (this.#waiting.length >= ROUND || batch.rejects.length > 0) await this.#handOut();
  }

  async flush(): Promise<void> {
    await this.#handOut();
    await this.#deliverUntil(0);
  }

  async end(): Promise<Estimate[]> {
    return (await Promise.all(this.#shards.map(async (shard) => (await shard).end()))).flat();
  }

  async close(): Promise<void> {
    await Promise.all(this.#shards.map(async (shard) => (await shard).close()));
  }

  async #handOut(): Promise<void> {
    const waiting = this.#waiting.splice(0);
    for (let from = 0; from < waiting.length; from += ROUND) {
      const events = waiting.slice(from, from + ROUND);
      const outcomes = this.#start(events);
      outcomes.catch(() => undefined); // thrown where it is awaited
      this.#rounds.push({ outcomes, work: events.reduce((sum, event) => sum + this.#workOf(event), ROUND) });
      await this.#deliverUntil(WORK_AHEAD);
    }
  }

  #workOf(event: Event): number {
    if (Array.isArray(event)) return event.length;
    return 'kind' in event ? 1 : workOf(this.#options.config, event);
  }

  async #start(events: Event[]): Promise<Outcome[]> {
    // A symbol that retires has its final estimate among the others.
    const lineFormat = this.#options.config.retireAfter ? undefined : this.#options.lineFormat();
    const tasks = new Map<Promise<Shard>, Task>();
    const rejected: Outcome[] = [];
    for (const [place, event] of events.entries()) {
      if (Array.isArray(event)) {
        rejected.push({ place, estimates: [], rejects: event });
        continue;
      }
      const shard = this.#shardOf(event);
      const task = tasks.get(shard) ?? { events: [], places: [], lineFormat };
      tasks.set(shard, task);
      task.events.push(event);
      task.places.push(place);
    }
    const outcomes = await Promise.all([...tasks].map(async ([shard, task]) => (await shard).run(task)));
    return rejected.concat(...outcomes).sort((a, b) => a.place - b.place);
  }

  #shardOf(event: Observation | Revision): Promise<Shard> {
    const { threads, options } = this.#options;
    const shard =
      this.#shardBySymbol.get(event.symbol) ??
      (this.#shards[this.#dealt++ % threads] ??= startShard(options));
    if ('kind' in event && event.kind === 'retire') this.#shardBySymbol.delete(event.symbol);
    else this.#shardBySymbol.set(event.symbol, shard);
    return shard;
  }

  /** Delivers the oldest rounds, until no more than so much work is under way. */
  async #deliverUntil(work: number): Promise<void> {
    const rounds = this.#rounds;
    try {
      while (rounds.reduce((sum, round) => sum + round.work, 0) > work) {
        const outcomes = await rounds.splice(0, 1)[0].outcomes;
        await this.#options.sink({
          estimates: outcomes.flatMap(({ estimates }) => estimates),
          lines: Buffer.concat(outcomes.flatMap(({ lines }) => lines ?? [])),
          rejects: outcomes.flatMap(({ rejects }) => rejects),
        });
      }
    } catch (error) {
      // Nothing may follow a round that was lost.
      rounds.length = 0;
      throw error;
    }
  }
}
