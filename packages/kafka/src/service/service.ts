import type { ServiceOptions } from '../options.ts';
import { withConnection } from '../wire/connection.ts';
import { Backoff } from '../wire/failures.ts';
import { stayInGroup } from '../wire/group.ts';
import { checkReachable } from '../wire/reachable.ts';
import { runPartition } from './partition.ts';
import type { Processor, ServiceListener } from './processor.ts';
import { checkTopicSettings } from './topic-settings.ts';
import { ensureServiceTopics, topicsOf } from './topics.ts';

/** How long a last commit, and leaving the group, may each take, in ms. */
const GRACE = 5000;

export interface ServiceParts {
  /** Called whenever a partition's state is to be loaded. */
  createProcessor: (partition: number) => Processor;
  listener: ServiceListener;
  /** Commits what is done, leaves the group and resolves. */
  signal: AbortSignal;
}

/** A signal that follows `signal` after the time of grace. */
function afterGrace(signal: AbortSignal): AbortSignal {
  const late = new AbortController();
  signal.addEventListener('abort', () => setTimeout(() => late.abort(), GRACE).unref());
  return late.signal;
}

/** The partitions that this process works on. One that it keeps through a rebalance is not interrupted. */
class Partitions {
  private readonly held = new Map<number, { stop: AbortController; finished: boolean }>();
  /** Each partition's latest run, which may still be making its last commit. None rejects. */
  private readonly runs = new Map<number, Promise<void>>();

  constructor(
    private readonly options: ServiceOptions,
    private readonly parts: ServiceParts,
    /** Called with the error that stops the service, or without one when every partition is read to its end. */
    private readonly onEnd: (error?: Error) => void,
  ) {}

  assign(partitions: number[]): void {
    this.keepOnly(partitions);
    for (const partition of partitions) if (!this.held.has(partition)) this.start(partition);
    this.checkFinished();
  }

  async releaseAll(): Promise<void> {
    this.keepOnly([]);
    await Promise.all(this.runs.values());
  }

  private keepOnly(partitions: number[]): void {
    for (const [partition, { stop }] of this.held) {
      if (partitions.includes(partition)) continue;
      stop.abort();
      this.held.delete(partition);
    }
  }

  private start(partition: number): void {
    const { listener, createProcessor } = this.parts;
    const hold = { stop: new AbortController(), finished: false };
    const { signal } = hold.stop;
    const cutOff = afterGrace(signal);
    const onFinished = (): void => {
      hold.finished = true;
      if (!signal.aborted) this.checkFinished();
    };
    const run = async (previous?: Promise<void>): Promise<void> => {
      await previous;
      await runPartition(
        { options: this.options, partition, listener, signal, onFinished },
        createProcessor,
        cutOff,
      );
    };
    this.held.set(partition, hold);
    this.runs.set(partition, run(this.runs.get(partition)).catch(this.onEnd));
  }

  private checkFinished(): void {
    if (this.options.untilEnd && [...this.held.values()].every(({ finished }) => finished)) this.onEnd();
  }
}

/** Ticks topic to estimates topic, exactly once, as one member of a group. It rejects when it cannot go on. */
export async function runService(options: ServiceOptions, parts: ServiceParts): Promise<void> {
  const { listener } = parts;
  const onTrouble = (cause?: string): void => listener.trouble(cause);
  await checkReachable(options, parts.signal, onTrouble);
  if (parts.signal.aborted) return;

  const leave = new AbortController();
  const cutOff = afterGrace(leave.signal);
  let ending = false;
  let failure: Error | undefined;
  // Partitions first: their next owner would fence a last commit.
  const end = (error?: Error): void => {
    failure ??= error;
    ending = true;
    void partitions.releaseAll().then(() => leave.abort());
  };
  const partitions = new Partitions(options, parts, end);
  parts.signal.addEventListener('abort', () => end());

  const backoff = new Backoff(options.brokerTimeout, onTrouble, leave.signal);
  const onAssigned = (assigned: number[]): void => {
    if (ending) return;
    backoff.succeeded();
    listener.assigned(assigned);
    partitions.assign(assigned);
  };
  const membership = { ...options, topic: options.ticksTopic, alsoRead: [topicsOf(options).routed.topic] };
  while (!ending) {
    try {
      await withConnection(
        options,
        cutOff,
        async (connection) => {
          await ensureServiceTopics(connection, options, (warning) => listener.warn(warning));
          for (const warning of await checkTopicSettings(connection, options)) listener.warn(warning);
          if (!ending) await stayInGroup(connection, membership, onAssigned, leave.signal);
        },
        onTrouble,
      );
    } catch (error) {
      // Outside the group, we would only fence the partitions' rightful owners.
      await partitions.releaseAll();
      await backoff.failed(error);
    }
  }
  await partitions.releaseAll();
  if (failure) throw failure;
}
