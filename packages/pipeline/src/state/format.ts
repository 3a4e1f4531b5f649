/**
 * The stored form of a symbol, as named parts that are each small and change rarely:
 *
 *   head      JSON: the format version, the observer, the series' counters and the window's marks
 *   options   JSON: the options that shaped the sums
 *   rows/N    the window's rows from N × 32 on, as little-endian doubles, row by row
 *   sealed/N  unbounded windows: the JSON of the sums so far, in pieces
 */
import type { WindowMarks } from '@driftline/core';
import { quote } from '@driftline/schema';
import { Observer, type ObserverState } from '../observe/observer.ts';
import type { SymbolConfig } from '../options.ts';
import { Series, type SeriesState } from '../series.ts';
import { checkOptions } from './mismatch.ts';
import type { Track } from './track.ts';

const FORMAT = 1;
const ROWS_PER_PART = 32;
/** Well under Kafka's 1 MiB limit on a batch. */
const SEALED_PART_BYTES = 256 * 1024;

/** One part of one symbol's state. A null value deletes it. */
export interface StatePart {
  symbol: string;
  part: string;
  value: Uint8Array | null;
}

interface Head {
  format: number;
  observer: ObserverState;
  series: { state: SeriesState; marks: WindowMarks; sealedParts: number } | null;
}

const partOfRow = (row: number): number => Math.floor(row / ROWS_PER_PART);
const toJson = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));
const fromJson = (...pieces: Uint8Array[]): unknown => JSON.parse(Buffer.concat(pieces).toString());

/** Appends the parts of a track that changed since the last call. */
export function writeChanges(track: Track, changes: StatePart[]): void {
  const put = (part: string, value: Uint8Array | null): number =>
    changes.push({ symbol: track.symbol, part, value });
  if (!track.stored) put('options', toJson(track.config.shaping));
  const stored = (track.stored ??= { start: 0, sealedEnd: 0, sealedParts: 0 });
  const head: Head = { format: FORMAT, observer: track.observer.state, series: null };

  if (track.series) {
    const { window, state } = track.series;
    const marks = window.marks();
    const { start, end, sealedEnd } = marks;
    const neverWritten = partOfRow(Math.min(track.changedFrom, end)) + 1;
    for (let part = partOfRow(stored.start); part < Math.min(partOfRow(start), neverWritten); part++)
      put(`rows/${part}`, null);
    for (let part = partOfRow(Math.max(track.changedFrom, start)); part <= partOfRow(end - 1); part++) {
      const first = part * ROWS_PER_PART;
      const from = Math.max(first, start);
      put(
        `rows/${part}`,
        packRows(window.rows.slice(from, Math.min(first + ROWS_PER_PART, end)), from - first),
      );
    }
    if (sealedEnd !== stored.sealedEnd) {
      const bytes = toJson(window.sealedSnapshot());
      const count = Math.ceil(bytes.length / SEALED_PART_BYTES);
      for (let part = 0; part < Math.max(count, stored.sealedParts); part++) {
        put(
          `sealed/${part}`,
          part < count ? bytes.subarray(part * SEALED_PART_BYTES, (part + 1) * SEALED_PART_BYTES) : null,
        );
      }
      stored.sealedParts = count;
    }
    Object.assign(stored, { start, sealedEnd });
    head.series = { state, marks, sealedParts: stored.sealedParts };
  }
  put('head', toJson(head));
  track.changedFrom = Infinity;
  track.dirty = false;
}

/** A track from the latest value of each of its parts. */
export function readTrack(symbol: string, config: SymbolConfig, parts: Map<string, Uint8Array>): Track {
  const get = (part: string): Uint8Array => {
    const value = parts.get(part);
    if (!value) throw new Error(`the stored state of ${quote(symbol)} lacks its part ${part}`);
    return value;
  };
  const head = fromJson(get('head')) as Head;
  if (head.format !== FORMAT) {
    throw new Error(
      `the stored state of ${quote(symbol)} has format ${head.format}; this release reads ${FORMAT}`,
    );
  }
  checkOptions(symbol, fromJson(get('options')) as Record<string, unknown>, config.shaping);

  const stored = { start: 0, sealedEnd: 0, sealedParts: 0 };
  const observer = new Observer(config.settings, head.observer);
  const track: Track = { symbol, config, observer, dirty: false, changedFrom: Infinity, stored };
  if (!head.series) return track;

  const { state, marks, sealedParts } = head.series;
  const sealed = Array.from({ length: sealedParts }, (_, part) => get(`sealed/${part}`));
  track.series = new Series(symbol, config, state);
  const rows = unpackRows(marks, track.series.width, (part) => get(`rows/${part}`));
  track.series.window.restore(marks, rows, sealedParts ? fromJson(...sealed) : null);
  Object.assign(stored, { start: marks.start, sealedEnd: marks.sealedEnd, sealedParts });
  return track;
}

/** Rows that left the window before they were written are zeros, so that a row's place in its part is fixed. */
function packRows(columns: Float64Array[], skipped: number): Uint8Array {
  const view = new DataView(new ArrayBuffer((skipped + columns[0].length) * columns.length * 8));
  columns.forEach((column, field) =>
    column.forEach((value, row) =>
      view.setFloat64(((skipped + row) * columns.length + field) * 8, value, true),
    ),
  );
  return new Uint8Array(view.buffer);
}

function* unpackRows(
  { start, end }: WindowMarks,
  width: number,
  get: (part: number) => Uint8Array,
): Generator<Float64Array> {
  const fields = new Float64Array(width);
  for (let row = start; row < end;) {
    const { buffer, byteOffset, byteLength } = get(partOfRow(row));
    const view = new DataView(buffer, byteOffset, byteLength);
    do {
      for (let field = 0; field < width; field++)
        fields[field] = view.getFloat64(((row % ROWS_PER_PART) * width + field) * 8, true);
      yield fields;
    } while (++row < end && row % ROWS_PER_PART !== 0);
  }
}
