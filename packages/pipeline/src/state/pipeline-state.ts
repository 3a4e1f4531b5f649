import { lengthOf } from '@driftline/core';
import type { Estimate } from '@driftline/rates/record';
import type { Reject, TickBatch } from '@driftline/schema';
import { inOrder, type ObservationBatch, reject, type Revision } from '../observe/observation.ts';
import { Observer } from '../observe/observer.ts';
import type { PipelineConfig } from '../options.ts';
import { Retirement } from '../retirement.ts';
import { openSeries } from '../series.ts';
import { deletionsOf, readTrack, type StatePart, writeChanges } from './format.ts';
import type { Track } from './track.ts';

/** What the pipeline gives for one input: the estimates that fell due, and the ticks that were not used. */
export interface EstimateBatch {
  estimates: Estimate[];
  rejects: Reject[];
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

  constructor(config: PipelineConfig) {
    this.#config = config;
    if (config.retireAfter) this.#retirement = new Retirement(lengthOf(config.retireAfter), this.#tracks);
  }

  /** The symbols seen so far, in order of first appearance. */
  symbols(): string[] {
    return [...this.#tracks.keys()];
  }

  /** Fixes the order of symbols whose ticks are still to come. */
  expect(symbols: string[]): void {
    for (const symbol of symbols) if (this.#tracks.size < this.#config.maxSymbols) this.#touch(symbol);
  }

  observe({ ticks, rejects }: TickBatch): ObservationBatch {
    const batch: ObservationBatch = { observations: [], rejects: [...rejects] };
    const { maxSymbols } = this.#config;
    let track: Track | undefined;
    for (const tick of ticks) {
      if (track?.symbol !== tick.symbol) {
        if (
          this.#tracks.size >= maxSymbols &&
          !this.#tracks.has(tick.symbol) &&
          !this.#makeRoom(tick.time, batch)
        ) {
          reject(
            batch,
            tick,
            'too-many-symbols',
            `there are already ${maxSymbols} symbols; --max-symbols raises that, and --retire-after frees expired ones`,
          );
          continue;
        }
        track = this.#touch(tick.symbol);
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
    const leaving = new Map<string, (Track | undefined)[]>();
    for (const revision of revisions.filter(({ kind }) => kind === 'retire'))
      leaving.set(revision.symbol, [...(leaving.get(revision.symbol) ?? []), this.#leaving.get(revision)]);
    const trackOf = (symbol: string): Track => leaving.get(symbol)?.[0] ?? this.#touch(symbol);
    let track: Track | undefined;
    inOrder(
      given,
      (observation) => {
        if (track?.symbol !== observation.symbol) track = trackOf(observation.symbol);
        (track.series ??= openSeries(observation, track.config)).push(observation, batch);
      },
      (revision) => {
        track = trackOf(revision.symbol);
        if (revision.kind !== 'retire') return track.series?.revise(revision, batch);
        batch.estimates.push(...(track.series?.finish() ?? []));
        leaving.get(revision.symbol)?.shift();
        this.#forget(track);
        track = undefined;
      },
    );
    return batch;
  }

  /** One `final` estimate per symbol. */
  estimateEnd(): EstimateBatch {
    return {
      estimates: this.symbols().flatMap((symbol) => this.#touch(symbol).series?.finish() ?? []),
      rejects: [],
    };
  }

  /** Moves a symbol's `sequence` on, or back: for when estimates that were made again differ in number from those published. */
  renumber(symbol: string, by: number): void {
    const series = this.#tracks.has(symbol) && this.#touch(symbol).series;
    if (series) series.state.sequence += by;
  }

  /** The parts that changed since the last call. A store that keeps the latest of each can `load` them back. */
  changes(): StatePart[] {
    const changes = this.#deletions;
    for (const track of this.#dirty) writeChanges(track, changes);
    this.#dirty.clear();
    this.#deletions = [];
    return changes;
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
    for (const [symbol, own] of bySymbol)
      if (own.size > 0) this.#tracks.set(symbol, readTrack(symbol, this.#config.forSymbol(symbol), own));
    this.#retirement?.recount();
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
