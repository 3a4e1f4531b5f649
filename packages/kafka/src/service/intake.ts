import { setTimeout as sleep } from 'node:timers/promises';
import type { Tick } from '@driftline/schema';
import type { Connection } from '../wire/connection.ts';
import { awaitRouters, endsOf } from './group-progress.ts';
import type { Inbox } from './inbox.ts';
import { gather, type Item, mergedSlices, ownItems, Stream } from './merge.ts';
import { type Cursor, type MergeBounds, type Position, routedCursorsOf, ticksTakenAt } from './position.ts';
import type { Assignment, Resumed } from './resume.ts';
import { FORWARDED } from './routed-topic.ts';
import type { ScannedLog } from './scanned-log.ts';
import { type Slice, slicesOf } from './slices.ts';
import type { SymbolClaims } from './symbol-claims.ts';
import type { Wakeup } from './wakeup.ts';

/** In ms: how long a symbol that changed partition is expected to do so again. */
const SCATTERED_FOR = 300_000;
/** In ms: how much later than a tick an earlier one may reach another partition. Producers linger for 5 by default. */
const IN_FLIGHT = 100;

interface Sources {
  connection: Connection;
  log: ScannedLog;
  inbox: Inbox;
  claims: SymbolClaims;
  wakeup: Wakeup;
}

/**
 * The ticks of a partition's symbols, in rounds, wherever they came. While each symbol keeps to one partition, a round
 * is whatever has arrived. At the start, for a new symbol, for records without a key, and while symbols change
 * partition, a round is *complete*: it notes where every partition ends, and waits until all have routed that far, so
 * that no earlier tick can follow.
 */
export class Intake {
  /** Whether the ticks topic has no other partition, so that no one waits for our router. */
  isAlone = false;
  private position: Position;
  /** The partition that a symbol's latest tick came on, if not ours. */
  private readonly routes = new Map<string, number>();
  private scatteredUntil: number;
  /** How many symbols we had at the latest complete round. */
  private ownedAtComplete = -1;
  private readonly isOwn = (symbol: string): boolean => this.sources.claims.isOwn(symbol);

  constructor(
    private readonly assignment: Assignment,
    private readonly resumed: Resumed,
    private readonly sources: Sources,
  ) {
    this.position = resumed.position;
    this.scatteredUntil = this.position.scattered ? performance.now() + SCATTERED_FOR : 0;
  }

  /** Whether anything has arrived that is not taken. */
  get hasWork(): boolean {
    const { log, inbox } = this.sources;
    return (
      log.end > this.position.offset || inbox.end > routedCursorsOf(this.position).offset || this.hasRouted
    );
  }

  private get hasRouted(): boolean {
    return this.sources.inbox.waiting(routedCursorsOf(this.position)).length > 0;
  }

  private get isScattered(): boolean {
    return performance.now() < this.scatteredUntil;
  }

  /** Whether a tick that is earlier than those which have arrived may be on another partition. */
  private get needsCompleteRound(): boolean {
    const { log, claims } = this.sources;
    return (
      claims.owned !== this.ownedAtComplete || this.isScattered || log.keylessUntil > this.position.offset
    );
  }

  /** Takes what has arrived: straight from our own partition if nothing is routed to us, or else by merges. */
  async *round(): AsyncGenerator<Slice> {
    const { log, inbox, wakeup } = this.sources;
    const { partition, signal } = this.assignment;
    const { merging } = this.position;
    if (merging) {
      await wakeup.until(() => inbox.end >= merging.routedUntil);
      yield* this.merge(merging, () => true);
    }

    const ends = this.needsCompleteRound ? await this.complete() : undefined;
    if (signal.aborted) return;
    if (!this.hasRouted && !this.isScattered && this.routes.size === 0) {
      yield* this.direct(ends?.[partition] ?? log.end);
      return;
    }

    const bounds = { ownUntil: log.end, routedUntil: inbox.end };
    const isDue = ({ source, tick, offset }: Item): boolean =>
      (tick?.origin?.position ?? offset) < (ends ? (ends[source] ?? 0) : Infinity);
    while (yield* this.merge(bounds, isDue, ends !== undefined));
  }

  /** Ticks that come from no topic, as a slice at the present position. */
  sliceOf(ticks: Tick[]): Slice {
    const { position } = this;
    const origin = { source: `${position.topic}/${FORWARDED}`, position: FORWARDED };
    return {
      ticks: ticks.map((tick) => ({ ...tick, origin })),
      rejects: [],
      letters: [],
      records: [],
      position,
    };
  }

  /** Waits until all that the ticks topic holds now has been routed, and gives each partition's end. */
  private async complete(): Promise<number[]> {
    const { connection, log, inbox, claims, wakeup } = this.sources;
    const { options, partition } = this.assignment;
    this.ownedAtComplete = claims.owned;
    const ends = await endsOf(connection, options.ticksTopic);
    this.isAlone = ends.length === 1;
    wakeup.notify();
    if (!this.isAlone) {
      await sleep(IN_FLIGHT);
      const later = await endsOf(connection, options.ticksTopic);
      await wakeup.until(() => log.end >= ends[partition]);
      await awaitRouters(this.resumed.transactions, this.assignment, later);
      const routedEnd = await connection.offset(inbox.place.topic, partition, 'end');
      await wakeup.until(() => inbox.end >= routedEnd && log.end >= later[partition]);
    }
    return ends;
  }

  /** Our own partition's ticks as they lie, up to the offset `until`. */
  private async *direct(until: number): AsyncGenerator<Slice> {
    const { log, inbox, wakeup } = this.sources;
    const routed = { offset: Math.max(inbox.end, routedCursorsOf(this.position).offset), behind: {} };
    this.position = { ...this.position, routed, scattered: undefined };
    yield this.sliceOf([]);
    while (this.position.offset < until && !this.assignment.signal.aborted) {
      await wakeup.until(() => log.end > this.position.offset);
      for await (const fetched of log.read(this.position.offset, Math.min(log.end, until))) {
        for (const slice of slicesOf(fetched, this.position, this.isOwn)) {
          this.position = slice.position;
          yield slice;
        }
        wakeup.notify();
      }
    }
  }

  /**
   * One merge of our own and routed ticks. It says whether more are due. In a round that is not complete, it takes
   * nothing if a symbol has changed partition.
   */
  private async *merge(
    { ownUntil, routedUntil, size }: Omit<MergeBounds, 'size'> & { size?: number },
    isDue: (item: Item) => boolean,
    isComplete = true,
  ): AsyncGenerator<Slice, boolean> {
    const { log, inbox, wakeup } = this.sources;
    const { partition } = this.assignment;
    const from = this.position;
    const own = new Stream(ownItems(log.read(from.offset, ownUntil), from, this.isOwn));
    const routed = inbox.streams(routedCursorsOf(from), routedUntil, from.topic);
    const items = await gather([own, ...routed], { size, isDue });
    wakeup.notify();
    if (this.followRoutes(items)) {
      this.scatteredUntil = performance.now() + SCATTERED_FOR;
      if (!isComplete) return false;
    }

    const cursorOf = ({ offset, ticksTaken }: Cursor): Cursor => ({ offset, ticksTaken });
    const behind = routed.flatMap(({ head }) => (head ? [[head.source, cursorOf(head)] as const] : []));
    const start = { ...from, scattered: this.isScattered || undefined };
    const end = {
      ...start,
      ...cursorOf(own.head ?? { offset: ownUntil, ticksTaken: ticksTakenAt(from, ownUntil) }),
      routed: { offset: routedUntil, behind: Object.fromEntries(behind) },
      merging: undefined,
    };
    const bounds = { ownUntil, routedUntil, size: items.length };
    for (const slice of mergedSlices(items, { partition, bounds, start, end })) {
      this.position = slice.position;
      yield slice;
    }
    return [own, ...routed].some(({ head }) => head && isDue(head));
  }

  /** Notes the partition that each symbol came on, and says whether any changed, or came without a key. */
  private followRoutes(items: Item[]): boolean {
    const { partition } = this.assignment;
    let changed = false;
    for (const { tick, source, keyed } of items) {
      if (!tick || source === FORWARDED || (keyed && source === (this.routes.get(tick.symbol) ?? partition)))
        continue;
      changed = true;
      if (source === partition) this.routes.delete(tick.symbol);
      else this.routes.set(tick.symbol, source);
    }
    return changed;
  }
}
