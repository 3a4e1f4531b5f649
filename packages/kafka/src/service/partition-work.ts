import { setImmediate as yieldToLoop } from 'node:timers/promises';
import type { TickBatch } from '@driftline/schema';
import type { Connection } from '../wire/connection.ts';
import type { Backoff } from '../wire/failures.ts';
import { type PartitionSource, readPartition } from '../wire/fetch.ts';
import { awaitTaken } from './group-progress.ts';
import { Inbox } from './inbox.ts';
import { Intake } from './intake.ts';
import type { LagWatch } from './lag-watch.ts';
import { reportLoss } from './lost-ticks.ts';
import { Outbox } from './outbox.ts';
import { firstUntaken, routedCursorsOf, scannedOf } from './position.ts';
import type { Output, Processor } from './processor.ts';
import type { Assignment, Resumed } from './resume.ts';
import { route } from './router.ts';
import { ScannedLog } from './scanned-log.ts';
import { SilenceWatch } from './silence-watch.ts';
import type { Slice } from './slices.ts';
import { SymbolClaims } from './symbol-claims.ts';
import { topicsOf } from './topics.ts';
import { Wakeup } from './wakeup.ts';

/** What the work has from the loop that retries it. */
export interface WorkContext {
  connection: Connection;
  /** Runs `use` on a further connection, which is cut at the signal. */
  connect: (signal: AbortSignal, use: (connection: Connection) => Promise<void>) => Promise<void>;
  backoff: Backoff;
  lag: LagWatch;
}

/**
 * The three loops of a restored partition, which share its transactions:
 *
 *   ticks topic ──► scan ──► routed topic, other partitions
 *                     └──► take ──► processor ──► estimates, dead letters, state
 *   routed topic ─► survey ──┘
 *
 * The scan never waits for another partition, so partitions that wait for each other's routing cannot deadlock.
 */
export class PartitionWork {
  private readonly failed = new AbortController();
  /** The assignment's end, or the first loop's failure. */
  private readonly signal: AbortSignal;
  private readonly wakeup: Wakeup;
  private readonly outbox: Outbox;
  private readonly log: ScannedLog;
  private readonly inbox: Inbox;
  private readonly claims: SymbolClaims;
  private readonly intake: Intake;
  private readonly watch: SilenceWatch;
  private readonly ticks: PartitionSource;

  constructor(
    private readonly assignment: Assignment,
    private readonly resumed: Resumed,
    private readonly processor: Processor,
    private readonly context: WorkContext,
  ) {
    const { connection, backoff } = context;
    const { options, partition, listener } = assignment;
    const { position, symbols } = resumed;
    const topics = topicsOf(options);
    const { maxSymbols } = processor;
    const signal = (this.signal = AbortSignal.any([assignment.signal, this.failed.signal]));
    this.wakeup = new Wakeup(signal);
    this.outbox = new Outbox(assignment, resumed, processor, (commit) => {
      backoff.succeeded();
      listener.committed(commit);
    });
    this.ticks = { topic: position.topic, partition, onCorrupt: (loss) => reportLoss(assignment, loss) };
    this.log = new ScannedLog(connection, this.ticks, scannedOf(position));
    const unread = firstUntaken(routedCursorsOf(position));
    this.inbox = new Inbox(connection, { ...this.ticks, topic: topics.routed.topic }, unread);
    this.claims = new SymbolClaims(
      connection,
      { topic: topics.symbols.topic, partition, maxSymbols },
      symbols,
    );
    const { log, inbox, claims, wakeup } = this;
    this.intake = new Intake({ ...assignment, signal }, resumed, { connection, log, inbox, claims, wakeup });
    this.watch = new SilenceWatch({ ...assignment, signal }, processor, {
      wakeup,
      awaitTaken: () => awaitTaken(connection, resumed.transactions, { ...assignment, signal }),
    });
  }

  /** Works until the assignment ends, and commits what is done; or until an error. */
  async run(): Promise<void> {
    const { baskets } = this.processor;
    await this.claims.refresh();
    if (baskets.length > 0)
      await this.claims.deal(baskets, (await this.context.connection.partitions(this.ticks.topic)).length);
    const loops = [this.follow((own) => this.scan(own)), this.follow((own) => this.survey(own)), this.take()];
    if (baskets.length > 0) loops.push(this.watch.run().then(() => this.finish()));
    try {
      await Promise.all(loops);
    } catch (error) {
      this.failed.abort();
      this.outbox.discard();
      throw error;
    }
    await this.outbox.finish();
  }

  /** Runs a loop on a connection of its own, since a broker answers nothing else on a socket while a fetch waits. */
  private async follow(loop: (connection: Connection) => Promise<void>): Promise<void> {
    await this.context.connect(this.signal, loop).catch((error: unknown) => {
      if (!this.signal.aborted) throw error;
    });
  }

  private async scan(connection: Connection): Promise<void> {
    const { log, inbox, outbox, intake, wakeup, signal } = this;
    const { backoff, lag } = this.context;
    const { position } = this.resumed;
    let isStarting = true;
    for await (const fetched of readPartition(connection, {
      ...this.ticks,
      from: log.end,
      epoch: position.epoch,
    })) {
      const routing = await route(fetched, this.claims, position);
      outbox.addRouting(routing);
      const isIdle = fetched.next === log.end;
      log.append(fetched);
      wakeup.notify();
      await yieldToLoop(); // so that a tick after a quiet spell and its estimate share a commit

      const isAtEnd = fetched.next >= fetched.stable;
      // At the start, the other partitions wait to hear that we are at the end.
      if (outbox.isDue || (isAtEnd && (isStarting || routing.routed > 0))) await outbox.send();
      if (isAtEnd) isStarting = false;
      // A busy scan learns of a failed commit when the next is due, and each commit ends the backoff.
      if (isIdle) {
        await outbox.settled();
        if (outbox.isEmpty) backoff.succeeded();
      }
      const { committed } = outbox;
      const routedLag = inbox.end - firstUntaken(routedCursorsOf(committed));
      lag.report(committed.offset - routedLag, fetched.stable);
      await wakeup.until(() => !(intake.isAlone && log.isFull && intake.hasWork));
      if (signal.aborted) return;
    }
  }

  private async survey(connection: Connection): Promise<void> {
    const { inbox } = this;
    for await (const fetched of readPartition(connection, { ...inbox.place, from: inbox.end })) {
      inbox.survey(fetched);
      this.wakeup.notify();
      if (this.signal.aborted) return;
    }
  }

  private async take(): Promise<void> {
    const made: Output[] = [];
    await this.processor.run(this.batches(made), (output) => made.push(output));
    await this.finish();
  }

  private async finish(): Promise<void> {
    if (this.signal.aborted) return;
    await this.outbox.finish();
    this.assignment.onFinished();
  }

  /** Gives the processor its ticks, and the outbox what was `made` of them. */
  private async *batches(made: Output[]): AsyncGenerator<TickBatch> {
    const { intake, outbox, claims, watch, wakeup, signal } = this;
    while (!signal.aborted) {
      for await (const slice of this.slices()) {
        if (signal.aborted) return;
        outbox.open();
        yield { ticks: slice.ticks, rejects: [] };
        outbox.add(slice, made.splice(0), (basket) => claims.ownerOf(basket) as number);
        if (outbox.isDue) await outbox.send();
        await yieldToLoop(); // for heartbeats, the commit in flight and other partitions
      }
      // With baskets, other partitions may yet forward to this one, so the watch says when all is done.
      if (this.assignment.options.untilEnd && this.processor.baskets.length === 0) return;
      outbox.sendSoon();
      wakeup.notify();
      await wakeup.until(() => intake.hasWork || watch.hasWork);
    }
  }

  private async *slices(): AsyncGenerator<Slice> {
    yield* this.intake.round();
    if (this.watch.hasWork) for (const marks of this.watch.take()) yield this.intake.sliceOf(marks);
  }
}
