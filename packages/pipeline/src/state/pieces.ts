import type { StatePart } from './format.ts';

/** Under the lowest limits that Kafka clusters set on a batch. */
const PIECE_BYTES = 64 * 1024;

const nameOf = (part: string, piece: number): string => (piece === 0 ? part : `${part}+${piece}`);

/** Keeps every stored part small: the rest of a long one goes on in `PART+1`, `PART+2` and so on. */
export class Pieces {
  /** By part and symbol, how many pieces the store holds, if more than one. */
  readonly #counts = new Map<string, number>();

  /** The changes as they are stored, with deletions for the pieces that are no longer needed. */
  split(changes: StatePart[]): StatePart[] {
    return changes.flatMap((change) => {
      const { symbol, part, value } = change;
      const key = `${part} ${symbol}`;
      const had = this.#counts.get(key) ?? 1;
      const count = Math.ceil((value?.length ?? 0) / PIECE_BYTES);
      if (had === 1 && count <= 1) return change;
      if (count > 1) this.#counts.set(key, count);
      else this.#counts.delete(key);
      return Array.from({ length: Math.max(had, count) }, (_, piece) => ({
        symbol,
        part: nameOf(part, piece),
        value: value && piece < count ? value.subarray(piece * PIECE_BYTES, (piece + 1) * PIECE_BYTES) : null,
      }));
    });
  }

  /** Makes a symbol's stored parts whole again, in place. */
  join(symbol: string, parts: Map<string, Uint8Array>): void {
    for (const [part, first] of parts) {
      const pieces = [first];
      for (let next; (next = parts.get(nameOf(part, pieces.length)));) pieces.push(next);
      if (pieces.length === 1) continue;
      parts.set(part, Buffer.concat(pieces));
      this.#counts.set(`${part} ${symbol}`, pieces.length);
    }
  }
}
