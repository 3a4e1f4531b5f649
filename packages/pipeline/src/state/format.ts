/**
 * The stored form of a symbol, as named parts, which `Pieces` keeps small:
 *
 *   head      JSON: the format version, the observer, the series' counters and the window's marks
 *   filters   JSON: the filters' states, which change only with an observation or an estimate
 *   options   JSON: the window and the sampling options, and the keys of the sums that are kept
 *   rows/N    the window's rows from N × 32 on, as little-endian doubles, row by row: time, rate, run,
 *             a basket's members, the covariates, and the filters' columns that the head lists
 *   saved/N   JSON: the filters' states before row N, from which a repair goes on
 *   sealed/0  unbounded windows: the JSON of the sums so far, which in format 1 goes on in sealed/1 and so on
 *   basket    a basket's definition and the values that wait for its other members, as JSON
 *
 * Sums and filters are stored by name and version, so a section can come, go or change without a new format.
 */
import type { RateWindowHead } from '@driftline/rates';
import { quote } from '@driftline/schema';
import { Observer, type ObserverState } from '../observe/observer.ts';
import type { SymbolConfig } from '../options.ts';
import { covariatesOf, Series, type SeriesState } from '../series.ts';
import { fromFormat1, type Parsed } from './migrate.ts';
import { checkOptions } from './mismatch.ts';
import { packRows, partOfRow, ROWS_PER_PART, unpackRows } from './row-parts.ts';
import type { Track } from './track.ts';

const FORMAT = 2;

/** One part of one symbol's state. A null value deletes it. */
export interface StatePart {
  symbol: string;
  part: string;
  value: Uint8Array | null;
}

export interface Head {
  format: number;
  observer: ObserverState;
  series: { state: SeriesState; window: RateWindowHead; sealedParts: number } | null;
}

export const toJson = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));
export const fromJson = (...pieces: Uint8Array[]): unknown => JSON.parse(Buffer.concat(pieces).toString());

/** Appends the parts of a track that changed since the last call. */
export function writeChanges(track: Track, changes: StatePart[]): void {
  const put = (part: string, value: Uint8Array | null): number =>
    changes.push({ symbol: track.symbol, part, value });
  const stored = (track.stored ??= { start: 0, end: 0, sealedEnd: 0, sealedParts: 0 });
  const options = JSON.stringify({ ...track.config.fixed, sums: track.series?.history.rates.keys });
  const replanned = options !== stored.options;
  if (replanned) put('options', Buffer.from((stored.options = options)));
  const head: Head = { format: FORMAT, observer: track.observer.state, series: null };

  if (track.series) {
    const { state, history } = track.series;
    const { rates } = history;
    const changedFrom = history.takeChangedFrom();
    const window = rates.head();
    const { start, end, sealedEnd } = window.marks;
    const neverWritten = partOfRow(stored.end) + 1;
    for (let part = partOfRow(stored.start); part < Math.min(partOfRow(start), neverWritten); part++)
      put(`rows/${part}`, null);
    for (let part = partOfRow(Math.max(changedFrom, start)); part <= partOfRow(end - 1); part++) {
      const first = part * ROWS_PER_PART;
      const from = Math.max(first, start);
      put(
        `rows/${part}`,
        packRows(rates.window.rows.slice(from, Math.min(first + ROWS_PER_PART, end)), from - first),
      );
    }
    for (let part = partOfRow(end - 1) + 1; part <= partOfRow(stored.end - 1); part++)
      put(`rows/${part}`, null);
    const { checkpoints = [] } = window;
    for (const row of stored.checkpoints ?? []) if (!checkpoints.includes(row)) put(`saved/${row}`, null);
    for (const row of checkpoints)
      if (replanned || row >= changedFrom) put(`saved/${row}`, toJson(rates.checkpoint(row)));
    if (sealedEnd !== stored.sealedEnd || (replanned && sealedEnd > 0)) {
      put('sealed/0', toJson(rates.sealed()));
      for (let part = 1; part < stored.sealedParts; part++) put(`sealed/${part}`, null);
      stored.sealedParts = 1;
    }
    const { sequence } = state;
    if (replanned || changedFrom < Infinity || sequence !== stored.sequence)
      put('filters', toJson(rates.filters()));
    Object.assign(stored, { start, end, sealedEnd, sequence, checkpoints });
    head.series = { state, window, sealedParts: stored.sealedParts };
  }
  put('head', toJson(head));
  track.dirty = false;
}

/** What deletes every stored part of a track. */
export function deletionsOf({ symbol, stored }: Track): StatePart[] {
  if (!stored) return [];
  const parts = ['head', 'options', 'filters', ...(stored.checkpoints ?? []).map((row) => `saved/${row}`)];
  for (let part = partOfRow(stored.start); part <= partOfRow(stored.end - 1); part++)
    parts.push(`rows/${part}`);
  for (let part = 0; part < stored.sealedParts; part++) parts.push(`sealed/${part}`);
  return parts.map((part) => ({ symbol, part, value: null }));
}

/** A track from the latest value of each of its parts. */
export function readTrack(symbol: string, config: SymbolConfig, parts: Map<string, Uint8Array>): Track {
  const get = (part: string): Uint8Array => {
    const value = parts.get(part);
    if (!value) throw new Error(`the stored state of ${quote(symbol)} lacks its part ${part}`);
    return value;
  };
  const { head, options, sealed, filters } = parse(symbol, get);
  checkOptions(symbol, options, config.fixed);
  const observer = new Observer(config.settings, head.observer);
  const track: Track = { symbol, config, observer, dirty: false };
  track.stored = { start: 0, end: 0, sealedEnd: 0, sealedParts: 0 };
  if (!head.series) return track;

  const { state, window, sealedParts } = head.series;
  const covariates = covariatesOf(
    config,
    config.settings.basket ? state.covariates : head.observer.sampler.covariateNames,
  );
  track.series = new Series(symbol, config, { ...state, covariates });
  const { rates } = track.series.history;
  const [had, wanted] = [
    layoutOf(config, state.covariates, window.columns),
    layoutOf(config, covariates, rates.columns),
  ];
  const places = wanted.map((name) => had.indexOf(name));
  const rows = unpackRows(window.marks, { width: had.length, places }, (part) => get(`rows/${part}`));
  rates.restore(window, rows, {
    sealed,
    filters,
    checkpoint: (row) => fromJson(get(`saved/${row}`)) as Parsed['filters'],
  });
  track.stored = {
    ...window.marks,
    sealedParts,
    checkpoints: window.checkpoints,
    options: JSON.stringify(options),
  };
  // Rows of another layout must all be written again.
  if (JSON.stringify(had) !== JSON.stringify(wanted)) track.series.history.markChanged(0);
  return track;
}

/** A name for each number in a row. */
function layoutOf({ settings }: SymbolConfig, covariates: string[], columns: string[] = []): string[] {
  const members = settings.basket?.members.map((name) => `member ${name}`) ?? [];
  return ['time', 'rate', 'run', ...members, ...covariates.map((name) => `covariate ${name}`), ...columns];
}

function parse(symbol: string, get: (part: string) => Uint8Array): Parsed {
  const head = fromJson(get('head')) as Head;
  if (head.format !== FORMAT && head.format !== 1) {
    throw new Error(
      `the stored state of ${quote(symbol)} has format ${head.format}; this release reads 1 to ${FORMAT}`,
    );
  }
  const pieces = Array.from({ length: head.series?.sealedParts ?? 0 }, (_, part) => get(`sealed/${part}`));
  const parsed = {
    head,
    options: fromJson(get('options')),
    filters: head.series && head.format > 1 ? fromJson(get('filters')) : {},
    sealed: pieces.length ? fromJson(...pieces) : {},
  } as Parsed;
  return head.format === 1 ? fromFormat1(parsed) : parsed;
}
