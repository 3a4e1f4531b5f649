import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import { doubles, isNumbers } from './plain-data.ts';

/** An array of numbers as the base64 of its bytes, in single precision where that loses nothing. */
type Packed = { f32: string } | { f64: string };

/**
 * JSON-like data with its arrays of numbers packed, which takes a third of the text. No array may mix kinds.
 * `unpack` restores every bit.
 */
export function pack(data: unknown): unknown {
  return isNumbers(data) ? packNumbers(data) : mapParts(data, pack);
}

export function unpack(packed: unknown): unknown {
  const { f32, f64 } = (packed ?? {}) as Partial<Record<'f32' | 'f64', string>>;
  if (f32) return doubles(new Float32Array(bytesOf(f32)));
  return f64 ? doubles(new Float64Array(bytesOf(f64))) : mapParts(packed, unpack);
}

function mapParts(data: unknown, change: (part: unknown) => unknown): unknown {
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map(change);
  const parts: Record<string, unknown> = { ...data };
  for (const key in parts) if (typeof parts[key] === 'object') parts[key] = change(parts[key]);
  return parts;
}

function packNumbers(numbers: number[]): Packed {
  return numbers.every((value) => Math.fround(value) === value)
    ? { f32: toBase64(new Uint8Array(new Float32Array(numbers).buffer)) }
    : { f64: toBase64(new Uint8Array(new Float64Array(numbers).buffer)) };
}

/** A copy, since the decoder's array may be a view into a larger buffer. */
function bytesOf(base64: string): ArrayBuffer {
  return new Uint8Array(fromBase64(base64)).buffer;
}
