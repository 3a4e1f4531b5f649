import type { Tick } from '@driftline/schema';
import { DAY, HOUR, MINUTE, SHORTEST_DAY } from './cells/spans.ts';

const ENOUGH_TICKS = 20_000;
const CALENDAR = [
  [1, 1, 'daily'],
  [7, 7, 'weekly'],
  [28, 33, 'monthly'],
  [89, 94, 'quarterly'],
  [364, 367, 'yearly'],
] as const;
const UNITS = [
  [HOUR, 'h'],
  [MINUTE, 'm'],
  [1000, 's'],
] as const;

/** How far apart each symbol's first ticks are. */
export class Spacing {
  private readonly times = new Map<string, number[]>();
  private count = 0;

  add(ticks: Tick[]): void {
    for (const { symbol, time } of ticks) {
      if (this.count++ >= ENOUGH_TICKS) return;
      if (!this.times.get(symbol)?.push(time)) this.times.set(symbol, [time]);
    }
  }

  /** In words; undefined if the symbols differ, or have too few ticks. */
  describe(): string | undefined {
    const words = new Set([...this.times.values()].flatMap((times) => usualGap(times) ?? []).map(inWords));
    return words.size === 1 ? [...words][0] : undefined;
  }
}

function usualGap(times: number[]): number | undefined {
  const sorted = Float64Array.from(times).sort();
  const gaps = sorted
    .slice(1)
    .map((time, index) => time - sorted[index])
    .filter((gap) => gap > 0);
  return gaps.sort()[(gaps.length - 1) >> 1];
}

function inWords(gap: number): string {
  const days = Math.round(gap / DAY);
  if (gap >= SHORTEST_DAY)
    return CALENDAR.find(([least, most]) => days >= least && days <= most)?.[2] ?? `every ${days}d`;
  const [size, unit] = UNITS.find(([milliseconds]) => gap >= milliseconds) ?? [1, 'ms'];
  return `every ${Number((gap / size).toPrecision(3))}${unit}`;
}
