import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.env.DRIFTLINE_DATA;

/** Whether the real data is at hand. Use with `describe.skipIf(!hasData)`. */
export const hasData = Boolean(folder);
if (!hasData)
  console.warn('SKIPPED: checks on real data, because DRIFTLINE_DATA is not set (see docs/contributing.md)');

export function dataFile(name: string): string {
  return join(folder ?? '', name);
}

/** What R computes on that data, from `reference/values.json` beside the data folder. */
export function referenceValues(): unknown {
  return JSON.parse(readFileSync(dataFile('../reference/values.json'), 'utf8'));
}

/** A two-column FRED export between two dates, read without the product's reader. */
export function fredSeries(name: string, from = '0', to = '9'): { dates: string[]; rates: number[] } {
  const rows = readFileSync(dataFile(name), 'utf8')
    .split('\n')
    .map((line) => line.trim().split(','))
    .filter(([date, rate]) => date >= from && date <= to && /\d$/.test(rate ?? '') && /^\d/.test(date));
  return { dates: rows.map(([date]) => date), rates: rows.map(([, rate]) => Number(rate)) };
}
