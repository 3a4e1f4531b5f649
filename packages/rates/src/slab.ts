/** In numbers: 64 kB. */
const SLAB = 8192;

let slab = new ArrayBuffer(0);
let used = SLAB;

/**
 * Zeros for a short while. A typed array with a buffer of its own takes about a microsecond to make and to free, so
 * short ones share a buffer, as Node's do. One that is kept keeps all of that alive.
 */
export function temporaryZeros(length: number): Float64Array {
  if (length > SLAB / 8) return new Float64Array(length);
  if (used + length >= SLAB) {
    slab = new ArrayBuffer(SLAB * Float64Array.BYTES_PER_ELEMENT);
    used = 0;
  }
  const zeros = new Float64Array(slab, used * Float64Array.BYTES_PER_ELEMENT, length);
  used += length;
  return zeros;
}
