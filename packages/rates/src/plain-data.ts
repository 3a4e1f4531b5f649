/**
 * Whether data is an array of numbers. It asks with `at`: where one `array[0]` meets arrays of doubles and of objects,
 * V8 turns the first kind into the second for good, and every later store into them allocates.
 */
export function isNumbers(data: unknown): data is number[] {
  return Array.isArray(data) && typeof data.at(0) === 'number';
}

/** A deep copy of JSON-like data whose arrays do not mix kinds, several times faster than `structuredClone`. */
export function copyOf<Data>(data: Data): Data {
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return (isNumbers(data) ? data.slice() : data.map(copyOf)) as Data;
  const copy = { ...data };
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = copyOf(copy[key]);
  return copy;
}

/**
 * The numbers in an array that V8 holds as unboxed doubles, even if all are whole. `map`, `flatMap` and `fill` give
 * other kinds of array, and a loop that meets several is recompiled and slower. A typed array is slow to copy.
 */
export function doubles(numbers: Iterable<number>): number[] {
  const array = [0.5];
  for (const number of numbers) array.push(number);
  return array.slice(1);
}
