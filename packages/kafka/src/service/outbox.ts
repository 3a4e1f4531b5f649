import type { Estimate } from '@driftline/rates/record';
import type { Reject } from '@driftline/schema';
import { topicsOf } from './topics.ts';
import type { OutputRecord } from '../wire/writer.ts';
import { lettersOfTicks } from './dead-letters.ts';
import type { Commit, Output, Processor } from './processor.ts';
import type { Assignment, Resumed } from './resume.ts';
import type { Slice } from './slices.ts';
import { type Position, stateRecords } from './state-topic.ts';

/** Commit at least this often, in ms, and when this much output waits. */
const INTERVAL = 1000;
const BYTES = 2 ** 22;

interface Pending {
  estimates: Estimate[];
  /** The same, as they are written. */
  records: OutputRecord[];
  letters: OutputRecord[];
  rejects: Reject[];
  ticks: number;
  bytes: number;
}

const nothing = (): Pending => ({ estimates: [], records: [], letters: [], rejects: [], ticks: 0, bytes: 0 });

/** What a partition has done since its last commit. One commit may be in flight while the next fills. */
export class Outbox {
  /** Where the work has got to. */
  position: Position;
  /** The offset that the brokers hold. */
  committedOffset: number;
  private pending = nothing();
  private moved = false;
  private sentAt = performance.now();
  private inFlight = Promise.resolve();

  constructor(
    private readonly assignment: Assignment,
    private readonly resumed: Resumed,
    private readonly processor: Processor,
    private readonly onCommit: (commit: Commit) => void,
  ) {
    this.position = resumed.position;
    this.committedOffset = resumed.position.offset;
  }

  /** Takes a slice, and all that the processor made of it. */
  add(slice: Slice, made: Output[]): void {
    const { pending } = this;
    const rejects = made.flatMap((output) => output.rejects);
    for (const estimate of made.flatMap((output) => output.estimates)) {
      const value = Buffer.from(JSON.stringify(estimate));
      pending.estimates.push(estimate);
      pending.records.push({ key: estimate.symbol, value });
      pending.bytes += value.length;
    }
    for (const letter of [...slice.letters, ...lettersOfTicks(rejects, slice.records)]) {
      pending.letters.push(letter);
      pending.bytes += letter.value?.length ?? 0;
    }
    for (const reject of [...slice.rejects, ...rejects]) {
      pending.rejects.push(reject);
      pending.bytes += 256; // about what it and its headers take
    }
    pending.ticks += slice.ticks.length + slice.rejects.length;
    this.moved ||= slice.position.offset !== this.position.offset || slice.ticks.length > 0;
    this.position = slice.position;
  }

  get hasEstimates(): boolean {
    return this.pending.estimates.length > 0;
  }

  get isEmpty(): boolean {
    return !this.moved;
  }

  get isDue(): boolean {
    return this.moved && (this.pending.bytes > BYTES || performance.now() - this.sentAt > INTERVAL);
  }

  /** Waits for the commit in flight, then starts the next. */
  async send(): Promise<void> {
    await this.inFlight;
    if (!this.moved) return;
    this.inFlight = this.commit();
    this.inFlight.catch(() => undefined); // thrown where it is awaited
  }

  /** Waits for the commit in flight. */
  settled(): Promise<void> {
    return this.inFlight;
  }

  private async commit(): Promise<void> {
    // Output, state and position are taken in one synchronous step, so they agree.
    const { pending, position } = this;
    const state = stateRecords(position, this.processor.changes());
    const started = performance.now();
    [this.pending, this.moved, this.sentAt] = [nothing(), false, started];

    const topics = topicsOf(this.assignment.options);
    await this.resumed.transactions.commit(
      [
        [topics.estimates.topic, pending.records],
        [topics.rejects.topic, pending.letters],
        [topics.state.topic, state],
      ],
      position,
    );
    this.committedOffset = position.offset;
    this.onCommit({
      partition: this.assignment.partition,
      ticks: pending.ticks,
      estimates: pending.estimates,
      rejects: pending.rejects,
      seconds: (performance.now() - started) / 1000,
    });
  }
}
