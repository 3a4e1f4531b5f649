import { DAY } from './address.ts';

/** How many intervals on each side say what is usual. */
const NEIGHBOURS = 5;

function lowerMedian(values: number[]): number {
  return values.sort((a, b) => a - b)[(values.length - 1) >> 1] ?? 0;
}

/**
 * `points` with a pair of blank ones in each gap, so that no line or band crosses it. A gap is an interval over two and a
 * half times the usual one, on whichever side that is longer. Up to seven times is allowed within a week, for holidays.
 */
export function withGaps<Point extends { time: number }>(
  points: Point[],
): (Point | { time: number; gap: true })[] {
  const intervals = points.slice(1).map(({ time }, at) => time - points[at].time);
  return points.flatMap((point, at) => {
    const sides = [
      intervals.slice(Math.max(0, at - NEIGHBOURS), at),
      intervals.slice(at + 1, at + 1 + NEIGHBOURS),
    ];
    const usual = Math.max(...sides.map(lowerMedian));
    if (!(usual > 0 && intervals[at] > Math.max(2.5 * usual, 7 * Math.min(usual, DAY)))) return [point];
    const blanks = [point.time + usual, points[at + 1].time - usual].map((time) => ({
      time,
      gap: true as const,
    }));
    return [point, ...blanks];
  });
}
