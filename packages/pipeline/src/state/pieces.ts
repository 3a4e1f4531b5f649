// A JSON value of any size, as the parts NAME/0, NAME/1 and so on.
import type { StatePart } from './format.ts';

/** Under the lowest limits that Kafka clusters set on a batch. */
const PIECE_BYTES = 64 * 1024;

/** Appends a value's pieces, deletes any more that it `had`, and gives their number. */
export function writePieces(
  { symbol, name, had }: { symbol: string; name: string; had: number },
  value: unknown,
  changes: StatePart[],
): number {
  const bytes = Buffer.from(JSON.stringify(value));
  const count = Math.ceil(bytes.length / PIECE_BYTES);
  for (let piece = 0; piece < Math.max(count, had); piece++) {
    const value = piece < count ? bytes.subarray(piece * PIECE_BYTES, (piece + 1) * PIECE_BYTES) : null;
    changes.push({ symbol, part: `${name}/${piece}`, value });
  }
  return count;
}

/** The value, which is undefined if there are no pieces. */
export function readPieces(name: string, parts: Map<string, Uint8Array>): { value: unknown; pieces: number } {
  const found: Uint8Array[] = [];
  for (let piece; (piece = parts.get(`${name}/${found.length}`));) found.push(piece);
  return {
    value: found.length ? JSON.parse(Buffer.concat(found).toString()) : undefined,
    pieces: found.length,
  };
}
