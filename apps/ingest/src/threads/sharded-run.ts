import { lengthOf } from '@driftline/core';
import {
  type EstimateBatch,
  inOrder,
  type Observation,
  type ObservationBatch,
  type PipelineConfig,
  type Revision,
} from '@driftline/pipeline';
import type { Reject } from '@driftline/schema';
import { localShard, type Outcome, type Shard, type Task, threadShard } from './shard.ts';

/** A batch whose estimates may have come as NDJSON instead. */
export type ShardedBatch = EstimateBatch & { lines?: string };

export interface ShardOptions {
  config: PipelineConfig;
  /** What `config` was resolved from. */
  options: Record<string, unknown>;
  threads: number;
  /** Whether estimates may come as `lines`. Final ones never do. */
  asLines: boolean;
  /** The size of the input. */
  bytes: number;
}

type Event = Observation | Revision | Reject[];

/** Work is counted in observations, at about 20 µs each. Each section of an estimate takes about this many. */
const SECTION_WORK = 4;
/** A thread must load and compile the estimators for itself, which less work than this does not repay. */
const WORTH_THREADS = 300_000;
/** So many bytes take long enough to read that even one symbol gains from a thread of its own. */
const LARGE = 2 ** 25;
/** The events that are handed out at a time, and how many such rounds may be under way. */
const [ROUND, ROUNDS_AHEAD] = [512, 4];

/**
 * Observations to estimates, with the symbols dealt out to threads. Each event's outcome is put back in its place, so
 * the result is that of `toEstimates`. Events are held until they show whether threads are worth starting.
 */
export class ShardedRun {
  readonly #options: ShardOptions;
  readonly #sink: (batch: ShardedBatch) => Promise<void>;
  #waiting: Event[] = [];
  #work = 0;
  /** Each symbol's number, in order of appearance. */
  readonly #numbers = new Map<string, number>();
  /** How many threads to deal to, once that is decided. With none, this one does the work. */
  #threads?: number;
  readonly #shards: Promise<Shard>[] = [];
  readonly #rounds: Promise<Outcome[]>[] = [];

  constructor(options: ShardOptions, sink: (batch: ShardedBatch) => Promise<void>) {
    this.#options = options;
    this.#sink = sink;
    if (options.bytes >= LARGE) this.#threads = options.threads;
  }

  /** Resolves when there is room for more. */
  async push(batch: ObservationBatch): Promise<void> {
    if (batch.rejects.length > 0) this.#waiting.push(batch.rejects);
    const add = (event: Observation | Revision): void => {
      this.#waiting.push(event);
      if (!this.#numbers.has(event.symbol)) this.#numbers.set(event.symbol, this.#numbers.size);
    };
    inOrder(batch, add, add);
    if (this.#threads === undefined) {
      this.#work += batch.observations.reduce((sum, each) => sum + this.#workOf(each), batch.rejects.length);
      if (this.#work < WORTH_THREADS) return;
      this.#threads = this.#numbers.size > 1 ? this.#options.threads : 0;
    }
    if (this.#waiting.length >= ROUND || batch.rejects.length > 0) await this.#handOut();
  }

  /** Gives the sink all that is due so far. */
  async flush(): Promise<void> {
    await this.#handOut();
    await this.#deliverUntil(0);
  }

  /** Gives the sink the final estimates, in the order of `symbols`. */
  async end(symbols: string[]): Promise<void> {
    const finals = (await Promise.all(this.#shards.map(async (shard) => (await shard).end()))).flat();
    const bySymbol = new Map(finals.map((estimate) => [estimate.symbol, estimate]));
    await this.#sink({ estimates: symbols.flatMap((symbol) => bySymbol.get(symbol) ?? []), rejects: [] });
  }

  async close(): Promise<void> {
    await Promise.all(this.#shards.map(async (shard) => (await shard).close()));
  }

  #workOf({ symbol, time, clock }: Observation): number {
    const { plan, settings } = this.#options.config.forSymbol(symbol);
    const { every, emitFrom } = settings;
    if (!every || time < (emitFrom?.first ?? -Infinity)) return 1;
    const estimates = every === 'step' ? 1 : Math.min(clock.step / lengthOf(every), 1);
    return 1 + estimates * SECTION_WORK * plan.sections.length;
  }

  async #handOut(): Promise<void> {
    const events = this.#waiting.splice(0);
    for (let from = 0; from < events.length; from += ROUND) {
      const round = this.#start(events.slice(from, from + ROUND));
      round.catch(() => undefined); // thrown where it is awaited
      this.#rounds.push(round);
      await this.#deliverUntil(this.#threads ? ROUNDS_AHEAD : 0);
    }
  }

  async #start(events: Event[]): Promise<Outcome[]> {
    // A symbol that retires has its final estimate among the others.
    const asLines = this.#options.asLines && !this.#options.config.retireAfter;
    const tasks = new Map<Promise<Shard>, Task>();
    const rejected: Outcome[] = [];
    events.forEach((event, place) => {
      if (Array.isArray(event)) return rejected.push({ place, estimates: [], lines: '', rejects: event });
      const shard = this.#shardOf(event.symbol);
      const task = tasks.get(shard) ?? { events: [], places: [], asLines };
      task.events.push(event);
      task.places.push(place);
      return tasks.set(shard, task);
    });
    const outcomes = await Promise.all([...tasks].map(async ([shard, task]) => (await shard).run(task)));
    return rejected.concat(...outcomes).sort((a, b) => a.place - b.place);
  }

  #shardOf(symbol: string): Promise<Shard> {
    const { config, options } = this.#options;
    const threads = this.#threads;
    if (!threads) return (this.#shards[0] ??= Promise.resolve(localShard(config)));
    return (this.#shards[(this.#numbers.get(symbol) as number) % threads] ??= threadShard(options));
  }

  async #deliverUntil(left: number): Promise<void> {
    try {
      while (this.#rounds.length > left) {
        const outcomes = await (this.#rounds.shift() as Promise<Outcome[]>);
        await this.#sink({
          estimates: outcomes.flatMap(({ estimates }) => estimates),
          lines: outcomes.map(({ lines }) => lines).join(''),
          rejects: outcomes.flatMap(({ rejects }) => rejects),
        });
      }
    } catch (error) {
      // Nothing may follow a round that was lost.
      this.#rounds.length = 0;
      throw error;
    }
  }
}
