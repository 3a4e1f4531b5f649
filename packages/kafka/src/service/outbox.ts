import { setImmediate as yieldToLoop } from 'node:timers/promises';
import type { Estimate } from '@driftline/rates/record';
import type { Reject } from '@driftline/schema';
import { groupBy } from '../group-by.ts';
import type { TopicRecords } from '../wire/transactions.ts';
import type { OutputRecord } from '../wire/writer.ts';
import { lettersOfTicks } from './dead-letters.ts';
import { Journal } from './journal.ts';
import { groupOffsetsOf, type Position, routedCursorsOf, scannedOf } from './position.ts';
import type { Commit, Output, Processor } from './processor.ts';
import type { Assignment, Resumed } from './resume.ts';
import { forwardedRecords } from './routed-topic.ts';
import type { Routing } from './router.ts';
import type { Slice } from './slices.ts';
import { stateRecords } from './state-topic.ts';
import { topicsOf } from './topics.ts';

/** Commit at least this often, in ms, and when this much output waits. */
const INTERVAL = 1000;
const BYTES = 2 ** 22;
/** This many records behind, nearly every commit is a checkpoint and no one waits on a tick, so commits are rarer. */
const BACKLOG = { records: 10_000, interval: 5000 };

class Pending {
  estimates: Estimate[] = [];
  /** The same, as they are written. */
  records: OutputRecord[] = [];
  letters: OutputRecord[] = [];
  rejects: Reject[] = [];
  /** Records for the routed topic, by partition. */
  routings = new Map<number, OutputRecord[]>();
  ticks = 0;
  routed = 0;
  bytes = 0;

  route(to: number, records: OutputRecord[]): void {
    this.routings.set(to, [...(this.routings.get(to) ?? []), ...records]);
    for (const { value } of records) this.bytes += value?.length ?? 0;
  }

  refuse(rejects: Reject[], letters: OutputRecord[]): void {
    for (const letter of letters) {
      this.letters.push(letter);
      this.bytes += letter.value?.length ?? 0;
    }
    for (const reject of rejects) this.rejects.push(reject);
    this.bytes += 256 * rejects.length; // about what each takes, with its headers
  }
}

/** What a partition has done since its last commit. One commit may be in flight while the next fills. */
export class Outbox {
  /** The position that the brokers hold. */
  committed: Position;
  /** Where the intake has got to, and the router. */
  private position: Position;
  private reached: Routing['reached'];
  private readonly journal: Journal;
  private pending = new Pending();
  /** Whether there is anything to commit. */
  private isDirty = false;
  /** Whether the processor is amid a slice, so that its state does not agree with the position. */
  private isOpen = false;
  /** Whether a commit of `sendSoon` waits for its turn. */
  private isQueued = false;
  private sentAt = performance.now();
  /** Once it has failed it is never replaced, so no commit can follow a failure. */
  private inFlight = Promise.resolve();

  constructor(
    private readonly assignment: Assignment,
    private readonly resumed: Resumed,
    private readonly processor: Processor,
    private readonly onCommit: (commit: Commit) => void,
  ) {
    this.journal = new Journal(processor, resumed.position.topic);
    this.position = this.committed = resumed.position;
    this.reached = { scanned: scannedOf(resumed.position), epoch: resumed.position.epoch };
  }

  /** Holds commits back until `add`. */
  open(): void {
    this.isOpen = true;
  }

  /** Takes a slice, and all that the processor made of it. */
  add(slice: Slice, made: Output[], ownerOf: (basket: string) => number): void {
    const { pending, position } = this;
    const estimates = made.flatMap((output) => output.estimates);
    this.journal.add(slice.ticks, estimates);
    for (const estimate of estimates) {
      const value = Buffer.from(JSON.stringify(estimate));
      pending.estimates.push(estimate);
      const options = this.processor.optionsOf(estimate);
      pending.records.push({ key: estimate.symbol, value, headers: { options } });
      pending.bytes += value.length;
    }
    const rejects = made
      .flatMap((output) => output.rejects)
      .map((reject) => {
        const detour = reject.reason === 'late' && slice.detourOf?.(reject.origin);
        return detour ? { ...reject, message: `${reject.message}; ${detour}` } : reject;
      });
    const source = `${position.topic}/${this.assignment.partition}`;
    pending.refuse(slice.rejects, slice.letters);
    pending.refuse(rejects, lettersOfTicks(rejects, { source, records: slice.records }));
    for (const { forBasket } of slice.ticks) if (!forBasket) pending.ticks++;
    pending.ticks += slice.rejects.length;
    const forwarded = made.flatMap((output) => output.forwarded ?? []);
    for (const [to, ticks] of groupBy(forwarded, ({ symbol }) => ownerOf(symbol)))
      pending.route(to, forwardedRecords(ticks));
    this.isDirty ||=
      forwarded.length > 0 ||
      slice.ticks.length + slice.rejects.length > 0 ||
      slice.position.offset !== position.offset ||
      routedCursorsOf(slice.position).offset !== routedCursorsOf(position).offset;
    [this.position, this.isOpen] = [slice.position, false];
  }

  /** Takes what the router made of a fetch. */
  addRouting({ records, routed, rejects, letters, reached }: Routing): void {
    const { pending } = this;
    for (const [to, own] of records) pending.route(to, own);
    pending.refuse(rejects, letters);
    pending.ticks += rejects.length;
    pending.routed += routed;
    this.isDirty ||= reached.scanned !== this.reached.scanned;
    this.reached = reached;
  }

  get isEmpty(): boolean {
    return !this.isDirty;
  }

  get isDue(): boolean {
    const isBehind = this.reached.scanned - this.position.offset > BACKLOG.records;
    const waited = performance.now() - this.sentAt;
    return this.isDirty && (this.pending.bytes > BYTES || waited > (isBehind ? BACKLOG.interval : INTERVAL));
  }

  /** Waits for the commit in flight, then starts the next. */
  async send(): Promise<void> {
    for (let awaited; awaited !== this.inFlight || this.isOpen;) {
      if (this.isOpen) await yieldToLoop();
      await (awaited = this.inFlight);
    }
    if (!this.isDirty) return;
    this.inFlight = this.commit();
    this.inFlight.catch(() => undefined); // thrown where it is awaited
  }

  /** If a reader or another partition waits for what it holds, queues a commit, which takes all that is done by its turn. */
  sendSoon(): void {
    const { estimates, routings } = this.pending;
    if (this.isQueued || estimates.length + routings.size === 0) return;
    this.isQueued = true;
    this.send().then(
      () => (this.isQueued = false),
      () => undefined, // the commit in flight failed, which is thrown where that is awaited
    );
  }

  /** Waits for the commit in flight. */
  settled(): Promise<void> {
    return this.inFlight;
  }

  /**
   * Commits all, then a checkpoint, so that the next start has nothing to redo under other options or another release.
   * A transaction cannot begin until the last one is visible, so readers then see every estimate.
   */
  async finish(): Promise<void> {
    await this.send();
    this.journal.close();
    this.isDirty = true;
    await this.send();
    await this.settled();
  }

  /** Gives up what is not committed. The processor may have failed amid a slice. */
  discard(): void {
    this.inFlight = Promise.reject(new Error('the partition was dropped'));
    this.inFlight.catch(() => undefined);
  }

  private async commit(): Promise<void> {
    // Output, state and position are taken in one synchronous step, so they agree.
    const { pending } = this;
    const update = this.journal.save();
    const position = { ...this.position, ...this.reached, pages: update.first + update.pages.length };
    const state = stateRecords(position, update);
    const started = performance.now();
    [this.pending, this.isDirty, this.sentAt] = [new Pending(), false, started];

    const topics = topicsOf(this.assignment.options);
    await this.resumed.transactions.commit(
      [
        [topics.estimates.topic, pending.records],
        [topics.rejects.topic, pending.letters],
        [topics.state.topic, state],
        ...[...pending.routings].map(([to, records]): TopicRecords => [topics.routed.topic, records, to]),
      ],
      groupOffsetsOf(position, topics.routed.topic),
    );
    this.committed = position;
    const { ticks, routed, estimates, rejects } = pending;
    const seconds = (performance.now() - started) / 1000;
    this.onCommit({ partition: this.assignment.partition, ticks, routed, estimates, rejects, seconds });
  }
}
