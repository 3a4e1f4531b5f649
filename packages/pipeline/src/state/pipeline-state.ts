import type { Estimate } from '@driftline/rates/record';
import type { Reject, TickBatch } from '@driftline/schema';
import { type ObservationBatch, reject } from '../observe/observation.ts';
import { Observer } from '../observe/observer.ts';
import type { PipelineConfig } from '../options.ts';
import { openSeries } from '../series.ts';
import { readTrack, type StatePart, writeChanges } from './format.ts';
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
  #dirty: Track[] = [];

  constructor(config: PipelineConfig) {
    this.#config = config;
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
        if (this.#tracks.size >= maxSymbols && !this.#tracks.has(tick.symbol)) {
          reject(
            batch,
            tick,
            'too-many-symbols',
            `there are already ${maxSymbols} symbols; --max-symbols raises that`,
          );
          continue;
        }
        track = this.#touch(tick.symbol);
      }
      track.observer.push(tick, batch);
    }
    return batch;
  }

  /** The observations that only the end of the input releases. */
  observeEnd(): ObservationBatch {
    const batch: ObservationBatch = { observations: [], rejects: [] };
    for (const symbol of this.#tracks.keys()) this.#touch(symbol).observer.end(batch);
    return batch;
  }

  estimate({ observations, rejects }: ObservationBatch): EstimateBatch {
    const estimates: Estimate[] = [];
    let track: Track | undefined;
    for (const observation of observations) {
      if (track?.symbol !== observation.symbol) track = this.#touch(observation.symbol);
      const series = (track.series ??= openSeries(observation, track.config));
      series.push(observation, estimates);
      track.changedFrom = Math.min(track.changedFrom, series.rates.window.rows.end - 1);
    }
    return { estimates, rejects };
  }

  /** One `final` estimate per symbol. */
  estimateEnd(): EstimateBatch {
    return {
      estimates: this.symbols().flatMap((symbol) => this.#touch(symbol).series?.estimate(true) ?? []),
      rejects: [],
    };
  }

  /** The parts that changed since the last call. A store that keeps the latest of each can `load` them back. */
  changes(): StatePart[] {
    const changes: StatePart[] = [];
    for (const track of this.#dirty) writeChanges(track, changes);
    this.#dirty = [];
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
      this.#tracks.set(symbol, readTrack(symbol, this.#config.forSymbol(symbol), own));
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
        changedFrom: Infinity,
      };
      this.#tracks.set(symbol, track);
    }
    if (!track.dirty) this.#dirty.push(track);
    track.dirty = true;
    return track;
  }
}
