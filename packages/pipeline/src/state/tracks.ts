import { lengthOf } from '@driftline/core';
import type { ObservationBatch, Revision } from '../observe/observation.ts';
import { Observer } from '../observe/observer.ts';
import type { PipelineConfig } from '../options.ts';
import { Retirement } from '../retirement.ts';
import { deletionsOf, readTrack, type StatePart, writeChanges } from './format.ts';
import type { Track } from './track.ts';

/** The symbols that a pipeline holds, apart from its baskets: which have changed, and which have expired. */
export class Tracks {
  /** In order of first appearance. Change a track only through `touch`. */
  readonly bySymbol = new Map<string, Track>();
  readonly #config: PipelineConfig;
  readonly #dirty = new Set<Track>();
  #deletions: StatePart[] = [];
  readonly #retirement?: Retirement;
  /** Retired tracks, whose last observations are still on their way. */
  readonly #leaving = new WeakMap<Revision, Track>();

  constructor(config: PipelineConfig) {
    this.#config = config;
    if (config.retireAfter) this.#retirement = new Retirement(lengthOf(config.retireAfter), this.bySymbol);
  }

  get isFull(): boolean {
    return this.bySymbol.size >= this.#config.maxSymbols;
  }

  /** A symbol's track, made if new, and marked as changed. */
  readonly touch = (symbol: string): Track => {
    let track = this.bySymbol.get(symbol);
    if (!track) {
      const config = this.#config.forSymbol(symbol);
      track = { symbol, config, observer: new Observer(config.settings), dirty: false, series: undefined };
      this.bySymbol.set(symbol, track);
    }
    if (!track.dirty) this.#dirty.add(track);
    track.dirty = true;
    return track;
  };

  /** Retires the symbols that have expired by a tick that `track` has just taken. */
  retireSilent({ observer }: Track, time: number, batch: ObservationBatch): void {
    const expired = this.#retirement?.hear(observer, time, this.touch);
    if (expired) this.#retire(expired, batch);
  }

  /** Retires expired symbols for a new one whose first tick is at `time`, and says whether there were any. */
  makeRoom(time: number, batch: ObservationBatch): boolean {
    const displaced = this.#retirement?.displacedAt(time) ?? [];
    if (displaced.length === 0) return false;
    this.#retire(displaced, batch);
    this.#retirement?.recount();
    return true;
  }

  /** By symbol, the tracks that some revisions retire, in order. One is undefined if another state retired it. */
  retiredBy(revisions: Revision[]): Map<string, (Track | undefined)[]> {
    const retired = new Map<string, (Track | undefined)[]>();
    for (const revision of revisions.filter(({ kind }) => kind === 'retire'))
      retired.set(revision.symbol, [...(retired.get(revision.symbol) ?? []), this.#leaving.get(revision)]);
    return retired;
  }

  /** Lets a track go, and its stored parts with the next `changes`. */
  forget(track: Track): void {
    if (this.bySymbol.get(track.symbol) !== track) return;
    this.bySymbol.delete(track.symbol);
    this.#dirty.delete(track);
    for (const part of deletionsOf(track)) this.#deletions.push(part);
  }

  changes(): StatePart[] {
    const changes = this.#deletions;
    for (const track of this.#dirty) writeChanges(track, changes);
    this.#dirty.clear();
    this.#deletions = [];
    return changes;
  }

  /** Takes over symbols, each with its stored parts by name. */
  load(stored: [symbol: string, parts: Map<string, Uint8Array>][]): void {
    for (const [symbol, parts] of stored)
      this.bySymbol.set(symbol, readTrack(symbol, this.#config.forSymbol(symbol), parts));
    this.#retirement?.recount();
  }

  /** Ends the symbols' input. A later tick starts its symbol afresh. */
  #retire(symbols: string[], batch: ObservationBatch): void {
    for (const symbol of symbols) {
      const track = this.touch(symbol);
      track.observer.end(batch);
      const revision = { kind: 'retire', symbol, after: batch.observations.length } as const;
      (batch.revisions ??= []).push(revision);
      this.#leaving.set(revision, track);
      this.forget(track);
    }
  }
}
