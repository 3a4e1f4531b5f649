// Seeded files for the `files` suite.
import { closeSync, openSync, writeSync } from 'node:fs';
import { seededRandom } from '@driftline/core';

export const START = Date.UTC(2024, 0, 1);

/** A mean-reverting rate near 4, to five decimals; each call gives the next. */
export function ratePath(reversion: number, move: number): () => string {
  const random = seededRandom(1);
  let rate = 4;
  return () => (rate += reversion * (4 - rate) + move * random.normal()).toFixed(5);
}

/** Writes a header and `count` lines without holding them all. */
export function writeLines(
  path: string,
  header: string,
  count: number,
  line: (index: number) => string,
): string {
  const file = openSync(path, 'w');
  let text = header;
  for (let index = 0; index < count; index++) {
    text += `${line(index)}\n`;
    if (text.length < 2 ** 16) continue;
    writeSync(file, text);
    text = '';
  }
  writeSync(file, text);
  closeSync(file);
  return path;
}

/** One symbol's ticks, one in each second. */
export function writeTicks(path: string, count: number): string {
  const next = ratePath(1e-6, 2e-4);
  let minute = '';
  return writeLines(path, 'time,symbol,rate\n', count, (index) => {
    if (index % 60 === 0) minute = new Date(START + 1000 * index).toISOString().slice(0, 17);
    return `${minute}${String(index % 60).padStart(2, '0')}.${100 + ((index * 7919) % 900)}Z,US2Y,${next()}`;
  });
}
