import type { Estimate } from '@driftline/rates/record';
import { quote, type Reject, type Tick, type TickBatch, UsageError } from '@driftline/schema';
import { inOrder, type ObservationBatch, reject } from '../observe/observation.ts';
import type { PipelineConfig } from '../options.ts';
import { openSeries, type Series } from '../series.ts';
import type { StatePart } from './format.ts';
import { Baskets } from '../basket/baskets.ts';
import type { Cause, Message } from '../basket/messages.ts';
import { Pieces } from './pieces.ts';
import type { Track } from './track.ts';
import { Tracks } from './tracks.ts';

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
  readonly #tracks: Tracks;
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
    this.#tracks = new Tracks(config);
  }

  /** The symbols seen so far, in order of first appearance, and then the baskets. */
  symbols(): string[] {
    return [...this.#tracks.bySymbol.keys(), ...this.#baskets.symbols()];
  }

  /** Fixes the order of symbols whose ticks are still to come. */
  expect(symbols: string[]): void {
    for (const symbol of symbols)
      if (!this.#tracks.isFull && !this.#baskets.has(symbol)) this.#tracks.touch(symbol);
  }

  observe({ ticks, rejects }: TickBatch): ObservationBatch {
    const batch: ObservationBatch = { observations: [], rejects: [...rejects] };
    let track: Track | undefined;
    for (const tick of ticks) {
      if (track?.symbol !== tick.symbol) {
        const known = this.#tracks.bySymbol.get(tick.symbol);
        if (!known && !this.#admits(tick, batch)) continue;
        track = known?.dirty ? known : this.#tracks.touch(tick.symbol);
      }
      track.observer.push(tick, batch);
      this.#tracks.retireSilent(track, tick.time, batch);
    }
    return batch;
  }

  /** The observations that only the end of the input releases. */
  observeEnd(): ObservationBatch {
    const batch: ObservationBatch = { observations: [], rejects: [] };
    for (const symbol of this.#tracks.bySymbol.keys()) this.#tracks.touch(symbol).observer.end(batch);
    return batch;
  }

  estimate(given: ObservationBatch): EstimateBatch {
    const batch: EstimateBatch = { estimates: [], rejects: [...given.rejects] };
    if (this.#isWarmingUp) batch.warmingUp = true;
    const leaving = this.#tracks.retiredBy(given.revisions ?? []);
    const trackOf = (symbol: string): Track => leaving.get(symbol)?.[0] ?? this.#tracks.touch(symbol);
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
        this.#tracks.forget(track);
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
    const estimates = [...this.#tracks.bySymbol.keys()].flatMap(
      (symbol) => this.#tracks.touch(symbol).series?.finish() ?? [],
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
    return this.#pieces.split(this.#tracks.changes().concat(this.#baskets.changes()));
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
    for (const [symbol, own] of bySymbol) this.#pieces.join(symbol, own);
    this.#tracks.load(
      [...bySymbol].filter(([symbol, own]) => own.size > 0 && !this.#baskets.load(symbol, own)),
    );
    this.#mustIntroduce = true;
  }

  #seriesOf(symbol: string): Series | undefined {
    return this.#tracks.bySymbol.has(symbol)
      ? this.#tracks.touch(symbol).series
      : this.#baskets.seriesOf(symbol);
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
    } else if (!this.#tracks.isFull || this.#tracks.makeRoom(tick.time, batch)) return true;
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
    for (const track of this.#tracks.bySymbol.values())
      if (this.#baskets.introduce(track, batch)) this.#tracks.touch(track.symbol);
  }
}
