import type { Estimate } from '@driftline/rates/record';
import type { Reject, Tick, TickBatch } from '@driftline/schema';

/** One part of one symbol's state, small enough for a record. A null value deletes it. */
export interface StatePart {
  symbol: string;
  part: string;
  value: Uint8Array | null;
}

export interface Output {
  estimates: Estimate[];
  rejects: Reject[];
  /** Ticks for the partitions that own their symbols, each one of the processor's `baskets`. */
  forwarded?: Tick[];
}

/**
 * What turns one partition's ticks into estimates. Its output must depend on its ticks alone, however they are
 * batched, because work that was not committed is done again.
 */
export interface Processor {
  /** The most symbols that it takes. */
  readonly maxSymbols: number;
  /** The symbols that it may forward ticks to. */
  readonly baskets: string[];
  /** Called once, first, with the latest value of each stored part. What it throws stops the service. */
  load(parts: StatePart[]): void;
  /** Takes ticks again that came after those parts were stored, and gives their estimates, which are not published. */
  redo(ticks: Tick[]): Estimate[];
  /** Adds `by` to a symbol's count of the estimates that it has published. */
  renumber(symbol: string, by: number): void;
  /**
   * Takes batches until they end, which is not the end of the input, so it flushes nothing. It gives `sink` all that a
   * batch leads to, its own rejects included, before it asks for the next.
   */
  run(batches: AsyncIterable<TickBatch>, sink: (output: Output) => void): Promise<void>;
  /** The options behind an estimate's `config`, as JSON for a header of its record. */
  optionsOf(estimate: Estimate): string;
  /**
   * A tick for each basket that waits too long for a member, to be given back once all that is on its way has come. Of
   * `earlier` such ticks, those that still have an effect.
   */
  overdue(earlier?: Tick[]): Tick[];
  /** The parts that changed since the last call. */
  changes(): StatePart[];
}

/** What one transaction held. */
export interface Commit {
  partition: number;
  /** Ticks that were used or rejected. */
  ticks: number;
  /** Ticks that were sent on to their symbols' partitions, where they count. */
  routed: number;
  estimates: Estimate[];
  rejects: Reject[];
  seconds: number;
}

/** What the service tells its operator. */
export interface ServiceListener {
  assigned(partitions: number[]): void;
  /** The partition's state is loaded, and its ticks are being read from `offset`. */
  restored(event: { partition: number; symbols: number; offset: number; seconds: number }): void;
  /** The partition's state is no longer in memory. */
  dropped(partition: number): void;
  /** This process no longer works on the partition. */
  released(partition: number): void;
  committed(commit: Commit): void;
  /** How many offsets lie between the committed position and the end of the partition. */
  lag(partition: number, offsets: number): void;
  /** Work on a partition, or on the group if there is none, began to fail or stalled; or, without a cause, recovered. */
  trouble(cause: string | undefined, partition?: number): void;
  warn(message: string): void;
}
