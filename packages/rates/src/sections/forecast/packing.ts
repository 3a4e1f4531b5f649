/** Plain data: numbers, strings, null, and arrays and objects of them. No array mixes kinds. */
type Plain = unknown;

/** An array of numbers as the base64 of its bytes, in single precision where that loses nothing. */
type Packed = { f32: string } | { f64: string };

/** Of one call: many more overflow the stack. */
const MOST_ARGUMENTS = 32_768;

/** A deep copy of plain data, several times faster than `structuredClone`. */
export function copyOf<Data>(data: Data): Data {
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return (typeof data[0] === 'object' ? data.map(copyOf) : data.slice()) as Data;
  const copy = { ...data };
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = copyOf(copy[key]);
  return copy;
}

/** Plain data with its arrays of numbers packed, which takes a third of the JSON. `unpack` restores every bit. */
export function pack(data: Plain): Plain {
  return isNumbers(data) ? packNumbers(data) : mapParts(data, pack);
}

export function unpack(packed: Plain): Plain {
  const { f32, f64 } = (packed ?? {}) as Partial<Record<'f32' | 'f64', string>>;
  if (f32) return Array.from(new Float32Array(bytesOf(f32)));
  return f64 ? Array.from(new Float64Array(bytesOf(f64))) : mapParts(packed, unpack);
}

function mapParts(data: Plain, change: (part: Plain) => Plain): Plain {
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map(change);
  return Object.fromEntries(Object.entries(data).map(([key, part]) => [key, change(part)]));
}

function isNumbers(value: Plain): value is number[] {
  return Array.isArray(value) && typeof value[0] === 'number';
}

function packNumbers(numbers: number[]): Packed {
  return numbers.every((value) => Math.fround(value) === value)
    ? { f32: base64Of(new Float32Array(numbers).buffer) }
    : { f64: base64Of(new Float64Array(numbers).buffer) };
}

function base64Of(bytes: ArrayBuffer): string {
  let text = '';
  for (let from = 0; from < bytes.byteLength; from += MOST_ARGUMENTS)
    text += Reflect.apply(
      String.fromCharCode,
      null,
      new Uint8Array(bytes).subarray(from, from + MOST_ARGUMENTS),
    ) as string;
  return btoa(text);
}

function bytesOf(base64: string): ArrayBuffer {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)).buffer;
}
