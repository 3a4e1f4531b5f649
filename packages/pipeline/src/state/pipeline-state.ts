import { lengthOf } from '@driftline/core';
import type { Estimate } from '@driftline/rates/record';
import { quote, type Reject, type Tick, type TickBatch, UsageError } from '@driftline/schema';
import { inOrder, type ObservationBatch, reject, type Revision } from '../observe/observation.ts';
import { Observer } from '../observe/observer.ts';
import type { PipelineConfig } from '../options.ts';
import { Retirement } from '../retirement.ts';
import { openSeries, type Series } from '../series.ts';
import { deletionsOf, readTrack, type StatePart, writeChanges } from './format.ts';
import type { Track } from './track.ts';
import { Baskets } from '../basket/baskets.ts';
import type { Cause, Message } from '../basket/messages.ts';
import { Pieces } from './pieces.ts';

/** What the pipeline gives for one input: the estimates that fell due, and the ticks that were not used. */
export interface EstimateBatch {
  estimates: Estimate[];
  rejects: Reject[];
  /** From a state that `forwards`: ticks for whichever state holds their symbol, a basket. */
  forwarded?: Tick[];
  /** Set during `warmUp`. */
  warmingUp?: true;
}

/**
 * Every symbol's clock and window. The operators make one per subscription; give them your own to store it
 * between runs with `changes` and `load`.
 */
export class PipelineState {
  readonly #config: PipelineConfig;
  readonly #tracks = new Map<string, Track>();
  readonly #dirty = new Set<Track>();
  readonly #retirement?: Retirement;
  /** Retired tracks, whose last observations are still on their way. */
  readonly #leaving = new WeakMap<Revision, Track>();
  #deletions: StatePart[] = [];
  readonly #baskets: Baskets;
  readonly #pieces = new Pieces();
  /** Whether the symbols that were loaded have still to join this config's baskets. */
  #mustIntroduce = false;
  #isRedoing = false;
  #isWarmingUp = false;

  /** One that `forwards` holds only some of the symbols, so what members tell their baskets leaves as `forwarded` ticks. */
  constructor(config: PipelineConfig, { forwards = false } = {}) {
    this.#config = config;
    this.#baskets = new Baskets(config, forwards);
    if (config.retireAfter) this.#retirement = new Retirement(lengthOf(config.retireAfter), this.#tracks);
  }

  /** The symbols seen so far, in order of first appearance, and then the baskets. */
  symbols(): string[] {
    return [...this.#tracks.keys(), ...this.#baskets.symbols()];
  }

  /** Fixes the order of symbols whose ticks are still to come. */
  expect(symbols: string[]): void {
    for (const symbol of symbols)
      if (this.#tracks.size < this.#config.maxSymbols && !this.#baskets.has(symbol)) this.#touch(symbol);
  }

  observe({ ticks, rejects }: TickBatch): ObservationBatch {
    const batch: ObservationBatch = { observations: [], rejects: [...rejects] };
    let track: Track | undefined;
    for (const tick of ticks) {
      if (track?.symbol !== tick.symbol) {
        const known = this.#tracks.get(tick.symbol);
        if (!known && !this.#admits(tick, batch)) continue;
        track = known?.dirty ? known : this.#touch(tick.symbol);
      }
      track.observer.push(tick, batch);
      const expired = this.#retirement?.hear(track.observer, tick.time, (symbol) => this.#touch(symbol));
      if (expired) this.#retire(expired, batch);
    }
    return batch;
  }

  /** The observations that only the end of the input releases. */
  observeEnd(): ObservationBatch {
    const batch: ObservationBatch = { observations: [], rejects: [] };
    for (const symbol of this.#tracks.keys()) this.#touch(symbol).observer.end(batch);
    return batch;
  }

  estimate(given: ObservationBatch): EstimateBatch {
    const { revisions = [], rejects } = given;
    const batch: EstimateBatch = { estimates: [], rejects: revisions.length ? [...rejects] : rejects };
    if (this.#isWarmingUp) batch.warmingUp = true;
    const leaving = new Map<string, (Track | undefined)[]>();
    for (const revision of revisions.filter(({ kind }) => kind === 'retire'))
      leaving.set(revision.symbol, [...(leaving.get(revision.symbol) ?? []), this.#leaving.get(revision)]);
    const trackOf = (symbol: string): Track => leaving.get(symbol)?.[0] ?? this.#touch(symbol);
    if (this.#mustIntroduce && !this.#isRedoing) this.#introduce(batch);
    let track: Track | undefined;
    inOrder(
      given,
      (observation) => {
        if (track?.symbol !== observation.symbol) track = trackOf(observation.symbol);
        if (!track.series) {
          track.series = openSeries(observation, track.config);
          if (!this.#isRedoing) this.#baskets.introduce(track, batch);
        }
        track.series.push(observation, batch);
        this.#tell(track, observation, batch);
      },
      (revision) => {
        if (revision.kind === 'for-basket')
          return this.#baskets.receive(revision.symbol, revision.message as Message, batch);
        track = trackOf(revision.symbol);
        if (revision.kind !== 'retire') {
          track.series?.revise(revision, batch);
          return this.#tell(track, revision, batch);
        }
        batch.estimates.push(...(track.series?.finish() ?? []));
        leaving.get(revision.symbol)?.shift();
        this.#forget(track);
        track = undefined;
      },
    );
    return batch;
  }

  /**
   * Takes ticks again whose results have been published, and gives their estimates. Nothing is forwarded, so a member
   * joins no basket meanwhile.
   */
  redo(ticks: Tick[]): Estimate[] {
    this.#isRedoing = this.#mustIntroduce = true;
    const { estimates } = this.estimate(this.observe({ ticks, rejects: [] }));
    this.#isRedoing = false;
    return estimates;
  }

  /**
   * Makes no estimates, but those from `emitFrom` on if that is set, until the function that it returns is called.
   * That gives one for each symbol that has gone without.
   */
  warmUp(): () => Estimate[] {
    this.#isWarmingUp = true;
    return () => {
      this.#isWarmingUp = false;
      return this.symbols().flatMap((symbol) => this.#seriesOf(symbol)?.catchUp() ?? []);
    };
  }

  /** One `final` estimate per symbol. */
  estimateEnd(): EstimateBatch {
    const estimates = [...this.#tracks.keys()].flatMap(
      (symbol) => this.#touch(symbol).series?.finish() ?? [],
    );
    const batch = { estimates, rejects: [] };
    this.#baskets.end(batch);
    return batch;
  }

  /**
   * For a state that `forwards`: a tick for each basket that waits for a member beyond its grace. Give it back once
   * all that was forwarded before this call has come. Of `earlier` such ticks, it gives those that still have an effect.
   */
  overdue(earlier = this.#baskets.marks()): Tick[] {
    return earlier.filter((mark) => this.#baskets.isFreedBy(mark));
  }

  /** Moves a symbol's `sequence` on, or back: for when estimates that were made again differ in number from those published. */
  renumber(symbol: string, by: number): void {
    const series = this.#seriesOf(symbol);
    if (series) series.state.sequence += by;
  }

  /** The parts that changed since the last call. A store that keeps the latest of each can `load` them back. */
  changes(): StatePart[] {
    const changes = this.#deletions;
    for (const track of this.#dirty) writeChanges(track, changes);
    this.#dirty.clear();
    this.#deletions = [];
    return this.#pieces.split(changes.concat(this.#baskets.changes()));
  }

  /**
   * Takes over stored symbols, bit for bit, from parts in the order written. Sections that were added or changed are
   * rebuilt from the rows held. Throws StateMismatch if the window or the sampling differs.
   */
  load(parts: Iterable<StatePart>): void {
    const bySymbol = new Map<string, Map<string, Uint8Array>>();
    for (const { symbol, part, value } of parts) {
      const own = bySymbol.get(symbol) ?? new Map<string, Uint8Array>();
      bySymbol.set(symbol, own);
      if (value) own.set(part, value);
      else own.delete(part);
    }
    for (const [symbol, own] of bySymbol) {
      this.#pieces.join(symbol, own);
      if (own.size > 0 && !this.#baskets.load(symbol, own))
        this.#tracks.set(symbol, readTrack(symbol, this.#config.forSymbol(symbol), own));
    }
    this.#retirement?.recount();
    this.#mustIntroduce = true;
  }

  #seriesOf(symbol: string): Series | undefined {
    return this.#tracks.has(symbol) ? this.#touch(symbol).series : this.#baskets.seriesOf(symbol);
  }

  /** Whether a tick may open a track. If not, it has been rejected, or handed on to its basket. */
  #admits(tick: Tick, batch: ObservationBatch): boolean {
    const { symbol, forBasket: message } = tick;
    const { maxSymbols, live } = this.#config;
    if (message) {
      (batch.revisions ??= []).push({
        kind: 'for-basket',
        symbol,
        message,
        after: batch.observations.length,
      });
    } else if (this.#baskets.has(symbol)) {
      const clash = `basket ${quote(symbol)}: a series already has that name`;
      if (!live) throw new UsageError(clash);
      reject(batch, tick, 'bad-basket', clash);
    } else if (this.#tracks.size < maxSymbols || this.#makeRoom(tick.time, batch)) return true;
    else {
      const limit = `there are already ${maxSymbols} symbols; --max-symbols raises that, and --retire-after frees expired ones`;
      reject(batch, tick, 'too-many-symbols', limit);
    }
    return false;
  }

  /** Sends the baskets of a symbol, if it has any, what has changed in its rows. */
  #tell(track: Track, cause: Cause, batch: EstimateBatch): void {
    if (track.series?.history.touched) this.#baskets.tell(track.series, cause, batch);
  }

  #introduce(batch: EstimateBatch): void {
    this.#mustIntroduce = false;
    for (const track of this.#tracks.values())
      if (this.#baskets.introduce(track, batch)) this.#touch(track.symbol);
  }

  #makeRoom(time: number, batch: ObservationBatch): boolean {
    const displaced = this.#retirement?.displacedAt(time) ?? [];
    if (displaced.length === 0) return false;
    this.#retire(displaced, batch);
    this.#retirement?.recount();
    return true;
  }

  /** Ends the symbols' input. A later tick starts its symbol afresh. */
  #retire(symbols: string[], batch: ObservationBatch): void {
    for (const symbol of symbols) {
      const track = this.#touch(symbol);
      track.observer.end(batch);
      const revision = { kind: 'retire', symbol, after: batch.observations.length } as const;
      (batch.revisions ??= []).push(revision);
      this.#leaving.set(revision, track);
      this.#forget(track);
    }
  }

  #forget(track: Track): void {
    if (this.#tracks.get(track.symbol) !== track) return;
    this.#tracks.delete(track.symbol);
    this.#dirty.delete(track);
    for (const part of deletionsOf(track)) this.#deletions.push(part);
  }

  /** A symbol's track, made if new, and marked as changed. */
  #touch(symbol: string): Track {
    let track = this.#tracks.get(symbol);
    if (!track) {
      const config = this.#config.forSymbol(symbol);
      track = {
        symbol,
        config,
        observer: new Observer(config.settings),
        dirty: false,
      };
      this.#tracks.set(symbol, track);
    }
    if (!track.dirty) this.#dirty.add(track);
    track.dirty = true;
    return track;
  }
}
